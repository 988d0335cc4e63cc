"""What else differs between two texts, as further clues to each conflict.

A change is less likely to be meant when the rest is reworded too. But one real change must not hide
another, so two things hold here. Plain conflicts are no part of the rewording, and a clue says only
that there is *more* rewording than some step, which the fit never lets raise a belief.
"""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.methods.account import Extent
from spacy_structsim.methods.aligned.conflicts.pairing import Pairing, Proposal, View

__all__ = ["CONTEXT_CLUES", "with_context", "without_context"]

_STEPS = {
    "unshared": (0, 1, 2, 4, 7),  # content words of one text that the other lacks: the larger count
    "reworded": (0, 1, 2, 4),  # the smaller count
    "edits": (0, 1, 2, 4, 8, 14),  # words, as written, that are in one text alone
    "reordered": (0,),
}
_CLUES = {name: [(n, f"{name} over {n}") for n in steps] for name, steps in _STEPS.items()}
CONTEXT_CLUES = frozenset(clue for steps in _CLUES.values() for _, clue in steps)

_SIDE_EFFECTS = word_set("meaning", "side effects")
_SAME_WORDS = frozenset(
    {"swap", "exchange", "move", "moved count", "changed role", "changed voice"}
)  # rules that change none


def with_context(pairing: Pairing) -> list[Proposal]:
    """The proposed conflicts, each with clues to the rewording around it."""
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
        clues = [
            clue
            for count, steps in zip(counts, _CLUES.values(), strict=True)
            for step, clue in steps
            if count > step
        ]
        conflicts.append(conflict._replace(clues=(*conflict.clues, *clues)))
    return conflicts


def without_context(conflict: Proposal) -> Proposal:
    """The conflict with its own clues alone."""
    return conflict._replace(clues=tuple(x for x in conflict.clues if x not in CONTEXT_CLUES))


_Changes = tuple[list[int], list[int], frozenset[str]]


def _without(pairing: Pairing, changes: _Changes, conflicts: list[Proposal]) -> _Changes:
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
