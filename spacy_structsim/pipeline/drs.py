"""The `DRS` that users hold: a box that can draw and export itself."""

from typing import Any

from spacy_structsim.render.boxes import drs_html, drs_text
from spacy_structsim.render.clauses import drs_clauses
from spacy_structsim.render.drs_data import drs_data
from spacy_structsim.render.penman import drs_penman
from spacy_structsim.structure.drs.model import Box

__all__ = ["DRS"]


class DRS(Box):
    """A discourse representation structure. `str()` draws it, and so does a notebook."""

    def to_clauses(self) -> str:
        """The clauses, in the notation of the Parallel Meaning Bank."""
        return drs_clauses(self)

    def to_penman(self) -> str:
        """One graph in Penman notation, which the `penman` package reads."""
        return drs_penman(self)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with the number of its `format`."""
        return drs_data(self)

    def __str__(self) -> str:
        return drs_text(self)

    def _repr_html_(self) -> str:
        return drs_html(self)
