"""What the structure, the encoder and the judge say of pairs of texts.

The models read only what differs. Courtesy and the sentences that both texts have are left out, and
two long remainders are read sentence by sentence.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.compare.aligned.comparing import differing_sentences, results
from spacy_structsim.compare.aligned.documents import Sentences
from spacy_structsim.compare.aligned.weights import Weights
from spacy_structsim.compare.contextual.synonyms import synonyms_between, written_with
from spacy_structsim.compare.reading.prepared import LONG, Prepared
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import PairResult
from spacy_structsim.compare.verdict.audit import Audit
from spacy_structsim.errors import SettingsError
from spacy_structsim.lexicon.vectors import unit_rows
from spacy_structsim.models.base import ENTAILMENT, Encoder, Judge, Judgments, TunedJudge

__all__ = [
    "UNRELATED",
    "Encoded",
    "PairEvidence",
    "encoded",
    "gather",
    "is_tuned",
    "judgments",
    "unit_vectors",
]

UNRELATED = 0.3  # a cosine up to which the judge and the conflicts have nothing to add
_DENIED = 0.1  # a probability
_SURE = 0.6  # the probability of a conflict


class Encoded(NamedTuple):
    """A text without its courtesy: as it was read, as a string, and as the encoder's vector."""

    read: Prepared
    text: str
    vector: NDArray[np.float32]


class PairEvidence(NamedTuple):
    """`share` is the part of the texts that differs, which comes in one or more pieces.

    For each piece there is a size, a cosine, and what the judge says of it each way. That is zeros
    where it was not asked, and `ratings` are None from a judge that gives none.
    """

    result: PairResult  # aligned's, with its evidence
    share: float
    asks: bool  # whether both texts are questions
    sizes: NDArray[np.float64]
    cosines: NDArray[np.float64]
    probabilities: NDArray[np.float64]  # of shape (pieces, 2, 3)
    ratings: NDArray[np.float64] | None  # of shape (pieces, 2, 2): sameness and likeness

    @property
    def audit(self) -> Audit:
        """The structure's, closed to the models if it is sure that two roles were swapped."""
        found = self.result.evidence
        swaps = (x.probability for x in found.certain if x.conflict.kind == "role_swap")
        return found.audit._replace(is_open=found.audit.is_open and max(swaps, default=0) < _SURE)


class _Piece(NamedTuple):
    a: str
    b: str
    size: float


def encoded(encoder: Encoder, texts: Sequence[Prepared]) -> list[Encoded]:
    """Encode a batch."""
    strings = [text.whole.written() if text.whole else _written(text.sentences) for text in texts]
    return list(map(Encoded, texts, strings, unit_vectors(encoder, strings)))


def gather(
    weights: Weights,
    encoder: Encoder,
    judge: Judge | None,
    a: Sequence[Encoded],
    b: Sequence[Encoded],
) -> list[PairEvidence]:
    """The evidence on each text and the one beside it."""
    aligned = results(weights, [x.read for x in a], [y.read for y in b])
    parts = [
        (0.0, []) if result.verdict == "same" else _pieces(weights, x, y)
        for x, y, result in zip(a, b, aligned, strict=True)
    ]
    pieces = [piece for _, found in parts for piece in found]
    vectors = {text.text: text.vector for text in (*a, *b)}
    others = list({text: 0 for piece in pieces for text in piece[:2] if text not in vectors})
    vectors.update(zip(others, unit_vectors(encoder, others), strict=True))
    cosines = np.array([np.dot(vectors[x], vectors[y]) for x, y, _ in pieces], np.float64)
    probabilities, ratings = np.zeros((len(pieces), 2, 3)), np.zeros((len(pieces), 2, 2))
    if judge is not None and (related := np.flatnonzero(cosines > UNRELATED).tolist()):
        said = _both_ways(judge, [pieces[k] for k in related])
        probabilities[related], ratings[related] = said[..., :3], said[..., 3:]
    found, done = [], 0
    for x, y, result, (share, own) in zip(a, b, aligned, parts, strict=True):
        rows, done = slice(done, done + len(own)), done + len(own)
        sizes, asks = np.array([piece.size for piece in own]), _asks(x.read) and _asks(y.read)
        judged = probabilities[rows], ratings[rows] if is_tuned(judge) else None
        found.append(PairEvidence(result, share, asks, sizes, cosines[rows], *judged))
    return found


def _both_ways(judge: Judge, pieces: list[_Piece]) -> NDArray[np.float64]:
    """For each piece and each way: the three labels, sameness and likeness.

    If a tuned judge finds that the longer text neither gives the shorter nor means the same, that
    stands for the other way too.
    """

    def asked(pairs: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        found = judgments(judge, *map(list, zip(*pairs, strict=True)))
        ratings = (np.zeros(len(pairs)) if x is None else x for x in (found.same, found.likeness))
        return np.column_stack([found.probabilities, *ratings]).astype(np.float64)

    pairs = [sorted(piece[:2], key=lambda x: (-len(x), x)) for piece in pieces]
    said = np.repeat(asked(pairs)[:, None], 2, axis=1)
    is_denied = (said[:, 0, [ENTAILMENT, 3]].max(axis=1) < _DENIED) & is_tuned(judge)
    if again := np.flatnonzero(~is_denied).tolist():
        said[again, 1] = asked([pairs[k][::-1] for k in again])
    turned = [pair[0] != piece.a for pair, piece in zip(pairs, pieces, strict=True)]
    said[turned] = said[turned, ::-1]
    return said


def _pieces(weights: Weights, a: Encoded, b: Encoded) -> tuple[float, list[_Piece]]:
    """The share of the two texts that differs, and that part in pieces for the models."""
    everything = a.read.sentences, b.read.sentences
    rest = differing_sentences(a.read, b.read)
    if rest is None and a.read.whole and b.read.whole:
        return 1.0, [_piece([a.read.whole], [b.read.whole], 1.0)]
    if rest is None and {x.wording for x in everything[0]} & {y.wording for y in everything[1]}:
        return 0.0, []  # whole sentences were added or moved, which the structure sees
    ours, theirs = rest or everything
    share = _size([*ours, *theirs]) / _size([*everything[0], *everything[1]])
    if max(_size(ours), _size(theirs)) <= LONG:
        return share, [_piece(ours, theirs, 1.0)]
    sizes: dict[tuple[int, int], float] = {}
    for side, bests in enumerate(Sentences(weights, ours, theirs).best):
        for k, (_, other) in enumerate(bests):
            pair = (other, k) if side else (k, other)
            sizes[pair] = sizes.get(pair, 0) + _size([(ours, theirs)[side][k]])
    return share, [_piece([ours[i]], [theirs[j]], n) for (i, j), n in sizes.items()]


def _piece(a: Sequence[Text], b: Sequence[Text], size: float) -> _Piece:
    keys = synonyms_between(a, b)
    return _Piece(_written(a, keys), _written(b, keys), size)


def _size(texts: Sequence[Text]) -> int:
    return max(1, sum(end - start for start, end in (text.bounds for text in texts)))


def _written(texts: Sequence[Text], keys: Collection[str] = ()) -> str:
    return " ".join(written_with(text, keys) for text in texts)


def _asks(text: Prepared) -> bool:
    return any(
        op.kind == "question" for sentence in text.sentences[-2:] for op in sentence.operators
    )


def unit_vectors(encoder: Encoder, texts: list[str]) -> NDArray[np.float32]:
    """The encoder's vectors, checked and at length 1."""
    rows = np.asarray(encoder.encode(texts) if texts else np.zeros((0, 1)), np.float32)
    if rows.ndim != 2 or len(rows) != len(texts) or not np.isfinite(rows).all():
        raise SettingsError(
            f"The encoder {encoder.name!r} must give one row of finite numbers for each text, and "
            f"gave the shape {rows.shape} for {len(texts)}."
        )
    return unit_rows(rows)


def is_tuned(judge: Judge | None) -> bool:
    """Whether the judge also rates sameness and likeness, and marks unsupported words."""
    return isinstance(judge, TunedJudge) and judge.is_tuned


def judgments(judge: Judge, premises: list[str], hypotheses: list[str]) -> Judgments:
    """All that the judge says of one or more pairs, checked."""
    if isinstance(judge, TunedJudge):
        return judge.judgments(premises, hypotheses)
    rows = np.asarray(judge.judge(premises, hypotheses), np.float32)
    if rows.shape != (len(premises), 3) or not ((rows >= 0) & (rows <= 1)).all():
        raise SettingsError(
            f"The judge {judge.name!r} must give three probabilities for each pair: of entailment, "
            f"neutral and contradiction. It gave the shape {rows.shape} for {len(premises)} pairs."
        )
    return Judgments(rows)
