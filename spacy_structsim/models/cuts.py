"""The cuts that `tune` chose for a judge, and their file, which stands beside its adapter."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from spacy_structsim.errors import SettingsError

__all__ = ["LARGEST_SHIFT", "TUNING", "Cuts", "cuts_of"]

TUNING = "tuning.json"
LARGEST_SHIFT = 4.0  # so that a claim which copies its source is still supported
_FORMAT = 1


class Cuts(NamedTuple):
    """Log odds that are added to the prior of "supported", and to that of "same".

    That moves a cut, while a status still follows from the probability that is shown.
    """

    claims: float = 0.0
    pairs: float = 0.0

    @classmethod
    def from_json(cls, data: bytes) -> "Cuts":
        """Read and check the file's content."""
        stored = json.loads(data)
        if stored["format"] != _FORMAT:
            raise SettingsError(
                f"The judge's {TUNING} is in format {stored['format']!r}, and this version reads "
                f"format {_FORMAT}. Upgrade spacy-structsim, or run `structsim tune` again."
            )
        cuts = cls(*(float(stored["cuts"][name]) for name in cls._fields))
        if not all(abs(x) <= LARGEST_SHIFT for x in cuts):
            raise ValueError(f"a cut is not from {-LARGEST_SHIFT:g} to {LARGEST_SHIFT:g}")
        return cuts

    def to_json(self, report: Mapping[str, Any]) -> bytes:
        """The file's content. The `report` is for people, and is never read back."""
        stored = {"format": _FORMAT, "cuts": self._asdict(), "report": report}
        return (json.dumps(stored, indent=1) + "\n").encode()


def cuts_of(judge: object) -> Cuts:
    """Any judge's cuts."""
    cuts = getattr(judge, "cuts", None)
    return cuts if isinstance(cuts, Cuts) else Cuts()
