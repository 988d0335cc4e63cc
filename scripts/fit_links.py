"""Fit the network that maps spaCy's parse to links, on what Link Grammar itself gives.

    python -m scripts.fit_links --data DIR

It needs Link Grammar and the extra `train`. Of the public sets it uses only the sentences.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
import torch
from torch.nn import functional

from benchmarks.links import references
from benchmarks.parsing import DEFAULT_CACHE
from scripts.link_corpus import corpus, drills
from spacy_structsim.structure.links.features import (
    NEIGHBOURS,
    PAIR_FEATURES,
    Inputs,
    inputs_of,
    word_features,
)
from spacy_structsim.structure.links.model import WALL, Linkage
from spacy_structsim.structure.links.network import WEIGHTS_PATH, Network
from spacy_structsim.structure.links.selection import link_type
from spacy_structsim.structure.parse import Parse

WORD_WIDTH, PAIR_WIDTH, LAYERS, ROLES = 96, 128, 4, 5
EPOCHS, BATCH, RATE, DECAY = 9, 32, 3e-3, 0.05
DROPOUT, FEATURE_DROPOUT = 0.1, 0.05
FIRST_SHARE = 0.3  # the weight of the first rating in the loss
RAREST_FEATURE, RAREST_LABEL = 5, 5
DRILLS = 5  # how often each drill counts, lest running text drown the rare links
STEP = 1 / 32  # to which the features' vectors are rounded, which halves the file


class Example(NamedTuple):
    """A sentence, with each candidate's label as a number, or -1 if it is not linked."""

    inputs: Inputs
    labels: np.ndarray


class FittingNetwork(Network):
    """The same network on tensors."""

    def taken(self, table: Any, rows: Any) -> Any:
        return table.index_select(0, rows.ravel())

    def summed(self, table: Any, rows: Any) -> Any:
        return functional.embedding_bag(rows, table, mode="sum")

    def spread(self, vectors: Any, rows: Any, size: int) -> Any:
        table = torch.zeros(size, vectors.shape[1])
        for column in rows.T:
            table = table.index_add(0, column.contiguous(), vectors)
        return table

    def sigmoid(self, logits: Any) -> Any:
        return logits.sigmoid()

    def numbers(self, count: int) -> Any:
        return torch.arange(count)

    def thinned(self, vectors: Any) -> Any:
        return vectors * ((torch.rand_like(vectors) > DROPOUT) / (1 - DROPOUT))


def shortened(label: str) -> str:
    """The type and as much of the subtype as Table 1 tells apart: Ds for Ds**c, but Ss*w."""
    kind = link_type(label)
    subtype = label[len(kind) :]
    if kind in ("B", "D", "S") and re.fullmatch(r".\*w", subtype[:3]):
        return kind + subtype[:3]
    return kind + subtype[: 2 if kind in ("B", "D") else 1].rstrip("*")


def prepare(
    parses: Sequence[Parse], linkages: Sequence[Linkage | None]
) -> tuple[list[str], list[str], list[Example]]:
    """The features and labels that are frequent enough to learn, and the examples."""
    sentences = [
        (parse, range(start, end), [arc for arc in linkage if start <= arc.right < end])
        for parse, linkage in zip(parses, linkages, strict=True)
        if linkage
        for start, end in parse.sentences()
    ]
    seen = Counter(
        name
        for parse, tokens, _ in sentences
        for row in word_features(parse, tokens)
        for name in row
    )
    features = ["", *sorted(name for name, count in seen.items() if count >= RAREST_FEATURE)]
    given = Counter(shortened(arc.label) for *_, arcs in sentences for arc in arcs)
    labels = sorted(label for label, count in given.items() if count >= RAREST_LABEL)
    vocabulary, number = ({x: i for i, x in enumerate(names)} for names in (features, labels))
    examples = []
    for parse, tokens, arcs in sentences:
        inputs, place = inputs_of(parse, tokens, vocabulary), [WALL, *tokens]
        linked = {(left, right): number.get(shortened(label), -1) for label, left, right in arcs}
        gold = [linked.get((place[i], place[j]), -1) for i, j in inputs.pairs[:, :2].tolist()]
        examples.append(Example(inputs, np.array(gold)))
    return features, labels, examples


def starting_weights(features: int, labels: int) -> dict[str, torch.Tensor]:
    around = NEIGHBOURS * WORD_WIDTH
    shapes = {  # each with its standard deviation
        "words": ((features, WORD_WIDTH), 0.1),
        "layers": ((LAYERS, around, WORD_WIDTH), around**-0.5),
        "layer_biases": ((LAYERS, WORD_WIDTH), 0.0),
        "roles": ((WORD_WIDTH, ROLES * PAIR_WIDTH), (ROLES * WORD_WIDTH) ** -0.5),
        "between": ((PAIR_FEATURES, PAIR_WIDTH), 0.2),
        "pair": ((PAIR_WIDTH, PAIR_WIDTH), PAIR_WIDTH**-0.5),
        "pair_bias": ((PAIR_WIDTH,), 0.0),
        "ends": ((2 * PAIR_WIDTH, 2 * PAIR_WIDTH), 0.01),
        "again": ((PAIR_WIDTH, PAIR_WIDTH), PAIR_WIDTH**-0.5),
        "again_bias": ((PAIR_WIDTH,), 0.0),
        "link": ((PAIR_WIDTH,), PAIR_WIDTH**-0.5),
        "link_bias": ((1,), 0.0),
        "label": ((PAIR_WIDTH, labels), PAIR_WIDTH**-0.5),
        "label_bias": ((labels,), 0.0),
    }
    return {
        k: (torch.randn(shape) * scale).requires_grad_() for k, (shape, scale) in shapes.items()
    }


def loss_of(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    """The cross-entropy of the links and of their labels, for each link."""
    starts = np.cumsum([0, *(len(inputs.words) for inputs, _ in batch)])
    moved = [
        inputs._replace(neighbours=inputs.neighbours + start, pairs=inputs.pairs + start)
        for (inputs, _), start in zip(batch, starts, strict=False)
    ]
    inputs = Inputs(*(torch.from_numpy(np.concatenate(x)) for x in zip(*moved, strict=True)))
    inputs.words.mul_(torch.rand(inputs.words.shape) > FEATURE_DROPOUT)
    gold = torch.from_numpy(np.concatenate([example.labels for example in batch]))
    first, linked = network.first_vectors(inputs), gold >= 0
    vectors = network.second_vectors(inputs, first)
    links = sum(
        share
        * functional.binary_cross_entropy_with_logits(
            network.link_logits(x), linked.float(), reduction="sum"
        )
        for share, x in ((FIRST_SHARE, first), (1.0, vectors))
    )
    labels = functional.cross_entropy(
        network.label_logits(vectors[linked]), gold[linked], reduction="sum"
    )
    return (links + labels) / linked.sum()


def fit(features: list[str], labels: list[str], examples: list[Example], epochs: int) -> Network:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # unused rows decay into them, and they are slow
    shuffler = random.Random(0)
    network = FittingNetwork(starting_weights(len(features), len(labels)), features, labels)
    weights, starts = list(network.weights.values()), range(0, len(examples), BATCH)
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=DECAY, fused=True)
    steps = epochs * len(starts)
    for epoch in range(epochs):
        shuffler.shuffle(examples)
        total = 0.0
        for step, start in enumerate(starts, epoch * len(starts)):
            optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 100, 1 - step / steps)
            loss = loss_of(network, examples[start : start + BATCH])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total += loss.item()
        print(f"Epoch {epoch + 1}: loss {total / len(starts):.3f}", file=sys.stderr)
    return network


def save(network: Network, path: Path) -> None:
    names = {"features": network.vocabulary, "labels": network.labels}
    weights = {key: x.detach().half().numpy() for key, x in network.weights.items()}
    weights["words"] = (weights["words"] / STEP).round() * STEP + 0.0  # with no negative zero
    np.savez_compressed(
        path,
        **{key: np.frombuffer("\n".join(x).encode(), np.uint8) for key, x in names.items()},
        **weights,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="a folder for links")
    parser.add_argument("--output", type=Path, default=WEIGHTS_PATH)
    args = parser.parse_args()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    texts = [*corpus(args.data), *drills() * DRILLS]
    parses = list(map(Parse.from_doc, nlp.pipe(texts, batch_size=128)))
    save(fit(*prepare(parses, references("corpus", parses, args.cache)), EPOCHS), args.output)


if __name__ == "__main__":
    main()
