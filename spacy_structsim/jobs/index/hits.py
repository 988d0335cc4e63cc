"""What a search finds."""

from collections.abc import Callable
from dataclasses import InitVar, asdict, dataclass, field
from functools import cached_property
from typing import Any

from spacy_structsim.compare.results import Difference
from spacy_structsim.documents.cleaning import cleaned_as
from spacy_structsim.jobs.corpus.reading import Id
from spacy_structsim.jobs.places import Place, text_differences
from spacy_structsim.jobs.texts import clean
from spacy_structsim.pipeline.comparison import Comparison

__all__ = ["Hit"]


@dataclass(frozen=True)
class Hit:
    """A text of the index and its score. The evidence is worked out when it is first asked for.

    Of a group, the text is the nearest phrasing.
    """

    id: Id
    text: str
    score: float
    source: InitVar[tuple[str, Callable[[], Comparison]]]  # no field, or `asdict` would copy nlp
    group: Id | None = None
    data: Any = field(default=None, hash=False)

    def __post_init__(self, source: tuple[str, Callable[[], Comparison]]) -> None:
        vars(self)["_source"] = source

    @cached_property
    def comparison(self) -> Comparison:
        """The query (`a`) beside this text (`b`), both as they were cleaned for the parser."""
        return vars(self)["_source"][1]()

    @property
    def verdict(self) -> str | None:
        """One of "same", "different" and "unsure"; None under the papers' methods."""
        return self.comparison.verdict

    @cached_property
    def differences(self) -> tuple[Difference[Place], ...]:
        """The costliest first, placed in the query (`a`) and the text (`b`) as they were given."""
        query = vars(self)["_source"][0]
        entry = cleaned_as(self.text, self.comparison.b.doc.text)
        return text_differences(self.comparison.differences, clean(query), entry)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        differences = list(map(asdict, self.differences))
        return {**asdict(self), "verdict": self.verdict, "differences": differences}
