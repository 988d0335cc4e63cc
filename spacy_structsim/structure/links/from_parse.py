"""Link Grammar's links, mapped from a dependency parse.

        +---------WV---------+
        +------Wd------+     |
        |    +----Ds---+     +----Op---+
        |    |    +--A-+-Ss--+         |
      WALL  The black dog  chased    cats

A small network, fitted on Link Grammar 5.12's own linkages, rates the pairs of words in each
sentence. Labels have the type and the start of the subtype: Ds where Link Grammar has Ds**x.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.structure.links.decoding import choose
from spacy_structsim.structure.links.features import inputs_of, is_joined
from spacy_structsim.structure.links.model import WALL, Linkage, LinkArc
from spacy_structsim.structure.links.network import load_network
from spacy_structsim.structure.links.selection import link_type
from spacy_structsim.structure.parse import Parse

__all__ = ["links_from_parse"]

# A longer sentence is linked in pieces, since the pairs grow with the square of its length.
_MOST_TOKENS = 120
_UNLIKELY = 0.02


def links_from_parse(parse: Parse) -> Linkage:
    """All the links, in the order of their right words.

    >>> words, tags = ["Dogs", "chase", "cats"], ["NNS", "VBP", "NNS"]
    >>> parse = Parse(words, [1, 1, 0], words, tags, ["nsubj", "ROOT", "dobj"], [1, 1, 1])
    >>> [tuple(link) for link in links_from_parse(parse)]
    [('Wd', -1, 0), ('WV', -1, 1), ('Sp', 0, 1), ('Op', 1, 2)]
    """
    linkage: Linkage = []
    for start, end in parse.sentences():
        tokens = [i for i in range(start, end) if not parse.words[i].isspace()]
        pieces = np.array_split(tokens, -(-len(tokens) // _MOST_TOKENS)) if tokens else []
        for k, piece in enumerate(pieces):
            linkage += _links(parse, piece.tolist(), has_wall=k == 0)
    return sorted(linkage, key=lambda arc: (arc.right, arc.left))


def _links(parse: Parse, tokens: Sequence[int], has_wall: bool) -> Linkage:
    words = _written_words(parse, tokens)
    if all(word is None for word in words):
        return []
    network = load_network()
    inputs = inputs_of(parse, tokens, network.vocabulary)
    vectors = network.pair_vectors(inputs)
    linked = network.sigmoid(network.link_logits(vectors))
    left, right = inputs.pairs[:, 0], inputs.pairs[:, 1]
    # Neighbours stay in, as no link can cross theirs: so each word is sure to get one.
    places = np.flatnonzero(((linked > _UNLIKELY) | (right - left == 1)) & (has_wall | (left > 0)))
    labels, sure = _best_labels(network.label_logits(vectors[places]))
    likelihoods = linked[places] * sure
    order = np.argsort(-likelihoods, kind="stable")
    columns = left[places][order], right[places][order], likelihoods[order]
    candidates = list(zip(*(column.tolist() for column in columns), strict=True))
    names, token = labels[order].tolist(), [WALL, *tokens]
    return [
        LinkArc(network.labels[names[k]], token[candidates[k][0]], token[candidates[k][1]])
        for k in choose(candidates, words)
    ]


def _written_words(parse: Parse, tokens: Sequence[int]) -> list[int | None]:
    """A number for each word between spaces, the wall first. "Not" in "cannot" is its own."""
    numbers: list[int | None] = [None]
    number = 0
    for i in tokens:
        number += parse.lower[i] in ("not", "n't")
        numbers.append(number if any(map(str.isalnum, parse.words[i])) else None)
        number += not is_joined(parse, i)
    return numbers


def _best_labels(logits: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """For each link, the likeliest label of its likeliest type, and that type's probability."""
    odds, of_type = np.exp(logits - logits.max(axis=1, keepdims=True)), _labels_by_type()
    types = odds @ of_type.T
    return (odds * of_type[types.argmax(axis=1)]).argmax(axis=1), types.max(axis=1) / odds.sum(1)


@cache
def _labels_by_type() -> NDArray[np.float32]:
    """A row for each type, with 1 under each of its labels."""
    types = np.array(list(map(link_type, load_network().labels)))
    return np.array(np.unique(types)[:, None] == types, np.float32)
