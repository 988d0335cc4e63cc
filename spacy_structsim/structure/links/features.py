"""What the network sees of a sentence: its words, and the pairs of words that may be linked.

Position 0 is the wall, which stands above the root of the dependency tree. A pair is a candidate
if its words are near each other in the text or in the tree.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["NEIGHBOURS", "PAIR_FEATURES", "Inputs", "inputs_of", "is_joined", "word_features"]

# These two admit about 98% of Link Grammar's links.
_NEAR_IN_TEXT = 4
_NEAR_IN_TREE = 4

NEIGHBOURS = 7  # a word itself, the words beside it, its head, its outer children, its subject
# Words of these kinds are counted between the two words of a pair.
_KINDS = ((",", ":"), ("VB", "MD"), ("NN", "PR"), ("IN", "TO"), ("CC",), ("``", "''", "-L", "-R"))
_KIND_OF_TAG = {tag: kind for kind, tags in enumerate(_KINDS) for tag in tags}
_MOST_BETWEEN = 2
_FARTHEST = 20
_STEPS = 6  # up from a word to the pair's common ancestor, the last standing for any more
_SIZES = (_FARTHEST + 1, _STEPS**2, (_MOST_BETWEEN + 1) ** 3, (_MOST_BETWEEN + 1) ** 3)
_STARTS = np.cumsum([0, *_SIZES[:-1]])
_DIGITS = (_MOST_BETWEEN + 1) ** np.arange(3)
PAIR_FEATURES = sum(_SIZES)

# The row of each feature of a word. Row 0 is for those that the network has never seen.
Vocabulary = dict[str, int]


class Inputs(NamedTuple):
    """Indices, as NumPy arrays or, in fitting, as tensors.

    words: for each word, the rows of its features.
    neighbours: for each word, the positions of its `NEIGHBOURS`.
    pairs: for each candidate, the positions of its left word, its right word, their common
        ancestor, and that ancestor's child on the way down to each.
    between: for each candidate, the rows of its own features.
    """

    words: Any
    neighbours: Any
    pairs: Any
    between: Any


@lru_cache(CACHE_SIZE)
def _spelling(word: str) -> tuple[str, ...]:
    """The word, its ending, its shape, and the parts of speech that it can have."""
    lower, wordnet = word.lower().replace("’", "'"), load_wordnet()
    shape = [
        "X" if char.isupper() else "x" if char.isalpha() else "9" if char.isdigit() else char
        for char in word[:12]
    ]
    runs = [char for i, char in enumerate(shape) if char == "9" or shape[i - 1 : i] != [char]]
    parts = "".join(pos for pos in "nvar" if wordnet.base_forms(lower, pos))
    return f"word {lower}", f"ending {lower[-3:]}", f"shape {''.join(runs[:5])}", f"parts {parts}"


@lru_cache(CACHE_SIZE)
def _meaning(lemma: str, is_verb: bool) -> tuple[str, str]:
    """The lemma, and WordNet's class for it, which stands in for a lemma that is rare."""
    wordnet = load_wordnet()
    senses = wordnet.senses(lemma, "v" if is_verb else "n")
    return f"lemma {lemma}", f"class {wordnet.lexname(senses[0]) if senses else ''}"


def word_features(parse: Parse, tokens: Sequence[int]) -> list[tuple[str, ...]]:
    """As many features for the wall as for each of these tokens."""
    ending = f"stop {parse.words[tokens[-1]] if parse.tags[tokens[-1]] == '.' else ''}"
    rows = [
        (
            *_spelling(parse.words[i]),
            *_meaning(parse.lemmas[i], parse.tags[i].startswith("V")),
            f"tag {parse.tags[i]}",
            f"dep {parse.deps[i]} {parse.heads[i] > i}",
            f"joined {i != tokens[0] and is_joined(parse, i - 1)} {is_joined(parse, i)}",
            ending,
        )
        for i in tokens
    ]
    return [(*["wall"] * (len(rows[0]) - 1), ending), *rows]


def is_joined(parse: Parse, i: int) -> bool:
    """Whether the next token follows with no space of any kind."""
    if parse.spaces[i] or i + 1 == len(parse):
        return False
    return not (parse.words[i].isspace() or parse.words[i + 1].isspace())


def inputs_of(parse: Parse, tokens: Sequence[int], vocabulary: Vocabulary) -> Inputs:
    """The inputs for some tokens of one sentence. Those whose head is missing hang on the wall."""
    place = {token: k for k, token in enumerate(tokens, 1)}
    heads = [0, *(0 if parse.heads[i] == i else place.get(parse.heads[i], 0) for i in tokens)]
    size = len(heads)
    neighbours = [[k, max(k - 1, 0), (k + 1) % size, heads[k], k, k, 0] for k in range(size)]
    kinds = np.zeros((size, len(_KINDS)), np.intp)
    for k, i in enumerate(tokens, 1):
        above = neighbours[heads[k]]
        above[4], above[5] = min(above[4], k), max(above[5], k)
        if parse.deps[i] in SUBJECTS:
            above[6] = k
        if (kind := _KIND_OF_TAG.get(parse.tags[i][:2])) is not None:
            kinds[k, kind] = 1
    pairs, rises = _candidates(heads)
    left, right = pairs[:, 0], pairs[:, 1]
    so_far = kinds.cumsum(axis=0)
    counts = np.minimum(so_far[right - 1] - so_far[left], _MOST_BETWEEN)
    between = np.column_stack(
        [
            np.minimum(right - left, _FARTHEST),
            np.minimum(rises, _STEPS - 1) @ (_STEPS, 1),
            counts.reshape(-1, 2, 3) @ _DIGITS,
        ]
    )
    words = [[vocabulary.get(name, 0) for name in row] for row in word_features(parse, tokens)]
    return Inputs(np.array(words), np.array(neighbours), pairs, between + _STARTS)


def _candidates(heads: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """`Inputs.pairs`, and the steps from each pair's two words up to their common ancestor."""
    size = len(heads)
    # Each word's line of descent from the wall, padded with a number that no other word has.
    lines = []
    for k in range(size):
        line = [k]
        while line[-1] and len(line) < size:
            line.append(heads[line[-1]])
        lines.append(line[::-1])
    depths = np.array(list(map(len, lines)))
    width = depths.max() + 1
    descent = np.array([line + [~k] * (width - len(line)) for k, line in enumerate(lines)])
    left, right = np.nonzero(np.arange(size)[:, None] < np.arange(size))
    shared = (descent[left] == descent[right]).sum(axis=1)
    rises = np.column_stack([depths[left] - shared, depths[right] - shared])
    near = (right - left <= _NEAR_IN_TEXT) | (rises.sum(axis=1) <= _NEAR_IN_TREE + (left == 0))
    left, right, shared = left[near], right[near], shared[near]
    ancestors = descent[left, shared - 1], descent[left, shared], descent[right, shared]
    return np.column_stack([left, right, *ancestors]).clip(0), rises[near]
