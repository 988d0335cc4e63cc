"""What else differs between two texts, as further features of each conflict.

A change is less likely to be meant when the rest is reworded too. But one real change must not hide
another, so two things hold here. Plain conflicts are no part of the rewording, and a feature says
only that there is *more* rewording than some step, which never raises a probability.
"""

from collections.abc import Iterator

from spacy_structsim.compare.aligned.conflicts.pairing import ConflictCandidate, Pairing, View
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["CONTEXT_FEATURES", "with_context", "without_context"]

_STEPS = {
    "unshared": (0, 1, 2, 4, 7),  # content words of one text that the other lacks: the larger count
    "reworded": (0, 1, 2, 4),  # the smaller count
    "edits": (0, 1, 2, 4, 8, 14),  # words, as written, that are in one text alone
    "reordered": (0,),
}
_FEATURES = {name: [(n, f"{name} over {n}") for n in steps] for name, steps in _STEPS.items()}
CONTEXT_FEATURES = frozenset(feature for steps in _FEATURES.values() for _, feature in steps)

_SIDE_EFFECTS = word_set("meaning", "side effects")
_SAME_WORDS = frozenset(
    {"swap", "exchange", "move", "moved count", "changed role", "changed voice"}
)  # rules that change none


def with_context(pairing: Pairing) -> list[ConflictCandidate]:
    """The proposed conflicts, each with features of the rewording around it."""
    if not pairing.conflicts:
        return []
    a, b = pairing.a, pairing.b
    edits = (a.text.vocabulary ^ b.text.vocabulary) - _SIDE_EFFECTS
    rest = _without(pairing, (a.unshared, b.unshared, edits), pairing.plain)
    reordered = not (pairing.in_order or a.keeps_order(but=pairing.moved))
    conflicts = []
    for conflict in pairing.conflicts:
        ours, theirs, edits = _without(pairing, rest, [conflict])
        sizes = len(ours), len(theirs)
        counts = max(sizes), min(sizes), len(edits), reordered
        features = [
            feature
            for count, steps in zip(counts, _FEATURES.values(), strict=True)
            for step, feature in steps
            if count > step
        ]
        conflicts.append(conflict._replace(features=(*conflict.features, *features)))
    return conflicts


def without_context(conflict: ConflictCandidate) -> ConflictCandidate:
    """The conflict with its own features alone."""
    return conflict._replace(
        features=tuple(x for x in conflict.features if x not in CONTEXT_FEATURES)
    )


_Changes = tuple[list[int], list[int], frozenset[str]]


def _without(pairing: Pairing, changes: _Changes, conflicts: list[ConflictCandidate]) -> _Changes:
    """Each text's unshared words, and the edits, less those that the conflicts are about."""
    ours, theirs, edits = changes
    for conflict in conflicts:
        if conflict.rule not in _SAME_WORDS:
            ours = list(_outside(pairing.a, ours, conflict.a))
            theirs = list(_outside(pairing.b, theirs, conflict.b))
            for view, extent in ((pairing.a, conflict.a), (pairing.b, conflict.b)):
                edits = edits.difference(view.text.tokens[slice(*extent or (0, 0))])
    return ours, theirs, edits


def _outside(view: View, words: list[int], extent: Extent | None) -> Iterator[int]:
    start, end = extent or (0, 0)
    return (i for i in words if not start <= view.text.extents[i][0] < end)
