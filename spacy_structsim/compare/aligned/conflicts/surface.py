"""What the order of the tokens says about two aligned texts, whatever their parses say."""

from spacy_structsim.compare.aligned.conflicts.pairing import OPPOSED, SORTS, View
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.lexicon.wordlists import word_set

__all__ = ["JOINERS", "are_listed", "frames_of", "share_a_list", "shared_blocks", "shared_place"]

_ARTICLES = frozenset({"the", "a", "an", "``", "''", '"', "“", "”", "-"})
_SKIPPED = _ARTICLES | word_set("meaning", "side effects")
_COMMAS = frozenset({",", "and", "or"})
JOINERS = _COMMAS | {"nor", "&", "/", "vs", "versus"} | _ARTICLES


def shared_blocks(view: View) -> dict[int, range]:
    """For each shared word, the run of words around it that is the same in both texts."""
    blocks: dict[int, range] = {}
    matched, start = view.matched, 0
    for i, j in enumerate(matched):
        if j < 0:
            start = i + 1
        elif (
            i + 1 == len(matched) or matched[i + 1] != j + 1 or _gap(view, i) != _gap(view.other, j)
        ):
            blocks.update(dict.fromkeys(range(start, i + 1), range(start, i + 1)))
            start = i + 1
    return blocks


def _gap(view: View, word: int) -> bool:
    """Whether a conjunction or a sentence's end follows the word."""
    between = view.text.between(word, word + 1)
    return bool(between) and between[0] in ("and", "or", ".", "by", "if", "unless", "than", "to")


def frames_of(a: View, first: range, second: range) -> int:
    """Of the four tokens beside two phrases, how many stand beside the other in the other text."""
    ours = _neighbours(a, first[0], first[-1]) + _neighbours(a, second[0], second[-1])
    theirs = [
        w for p in (second, first) for w in _neighbours(a.other, a.matched[p[0]], a.matched[p[-1]])
    ]
    count = sum(_is_same_token(a, x, y) for x, y in zip(ours, theirs, strict=True))
    touching = (
        len(first) + len(second) < 5
        and first.stop == second.start
        and a.touches(first[-1])
        and a.matched[second[-1]] + 1 == a.matched[first[0]]
    )
    return min(4, count + 2 * touching)


def _is_same_token(view: View, ours: int, theirs: int) -> bool:
    """Whether two tokens are equal, or are in words that are each other's counterparts."""
    text, other = view.text, view.other.text
    if text.token(ours) == other.token(theirs):
        return True
    word = text.word_at(ours)
    if word < 0 or view.word_relations[word] in OPPOSED:
        return False
    return 0 <= view.matched[word] == other.word_at(theirs)


def _neighbours(view: View, first: int, last: int) -> tuple[int, int]:
    text = view.text
    before, after = text.extents[first][0] - 1, text.extents[last][1]
    while before >= text.bounds[0] and text.tokens[before] in _SKIPPED:
        before -= 1
    while after < text.bounds[1] and text.tokens[after] in _SKIPPED:
        after += 1
    return before, after


def are_listed(view: View, first: range, second: range) -> bool:
    """Whether two phrases are plainly items of one list, whatever the parser made of it."""
    between = view.text.between(first[-1], second[0])
    if JOINERS.issuperset(between) and not {"and", "or", "nor", "&"}.isdisjoint(between):
        return True
    names = set(view.text.kinds[first[0] : second.stop]) == {Kind.NAME}
    return (
        names and share_a_list(view, first, second) and "respectively" not in view.text.vocabulary
    )


def share_a_list(view: View, first: range, second: range) -> bool:
    """ "*Ann*, Bo, *Cy* and Di": only commas and more items stand between the two."""
    text = view.text
    between = text.between(first[-1], second[0])
    if not between or between[0] not in _COMMAS or not _COMMAS.intersection(between[-2:]):
        return False
    after = text.tokens[text.extents[second[-1]][1] : text.bounds[1]]
    return not {"and", "or"}.isdisjoint((*between, *after)) and not any(
        SORTS[kind] in ("verb", "linker") for kind in text.kinds[first.stop : second.start]
    )


def shared_place(a: View, i: int, j: int) -> list[str]:
    """The ways in which word `i` stands where word `j` of the other text does."""
    b = a.other
    place = ["aligned"] if a.partners[i] == j else []
    if (a.partners[i - 1] == j - 1 and j) if i else not j:
        place.append("same left")
    last, their_last = len(a.matched) - 1, len(b.matched) - 1
    if a.partners[i + 1] == j + 1 if i < last else j == their_last:
        place.append("same right")
    head, their_head = a.text.heads[i], b.text.heads[j]
    if (head == i and their_head == j) or (head != i and a.partners[head] == their_head):
        place.append("same head")
    return place
