"""From the likelihood of each link to a linkage, by two of Link Grammar's rules.

No two links cross, and every word has one. The likeliest links are taken first.

>>> choose([(0, 2, 0.9), (1, 3, 0.8), (1, 2, 0.3), (2, 3, 0.2), (0, 1, 0.1)], [None, 1, 2, 3])
[0, 2, 3]
"""

from collections.abc import Sequence

__all__ = ["choose"]

# A link raises the expected F1 if its probability is over half of that F1.
_LIKELY = 0.4


def choose(candidates: Sequence[tuple[int, int, float]], words: Sequence[int | None]) -> list[int]:
    """The places of the links to keep, among candidates (left, right, probability), best first.

    `words` numbers the written word at each position, so that the parts of "well-known" have one
    number. It has None for what needs no link: the wall, and punctuation.
    """
    unlinked = set(words) - {None}
    # Each position's farthest links, or the position itself.
    leftmost, rightmost = list(range(len(words))), list(range(len(words)))
    kept = []
    for place, (left, right, probability) in enumerate(candidates):
        ends = words[left], words[right]
        if probability < _LIKELY:
            if not unlinked:
                break
            if unlinked.isdisjoint(ends) or ends[0] == ends[1]:
                continue
        inside = slice(left + 1, right)
        if min(leftmost[inside], default=left) < left or max(rightmost[inside], default=0) > right:
            continue
        leftmost[right], rightmost[left] = min(leftmost[right], left), max(rightmost[left], right)
        unlinked.difference_update(ends)
        kept.append(place)
    return kept
