"""A dependency parse as plain lists, one entry per token.

Rules read these lists rather than spaCy's `Token`s, which cost an object per access.
"""

import sys
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise

from spacy.attrs import DEP, HEAD, LEMMA, ORTH, POS, SPACY, TAG
from spacy.tokens import Doc

from spacy_structsim.lexicon.memory import Memory
from spacy_structsim.structure.parse.universal import from_universal, is_universal

__all__ = ["SUBJECTS", "Parse"]

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")

_COLUMNS = [ORTH, LEMMA, TAG, DEP, HEAD, SPACY, POS]

# Stand-ins for a pipeline without a tagger: from the coarse tag, or else from the dependency.
_TAG_OF_POS = {
    "ADJ": "JJ", "ADP": "IN", "ADV": "RB", "AUX": "VB", "CCONJ": "CC", "DET": "DT", "INTJ": "UH",
    "NOUN": "NN", "NUM": "CD", "PART": "RP", "PRON": "PRP", "PROPN": "NNP", "PUNCT": ".",
    "SCONJ": "IN", "SPACE": "_SP", "SYM": "SYM", "VERB": "VB",
}  # fmt: skip
_TAG_OF_DEP = {
    "ROOT": "VB", "acl": "VB", "acomp": "JJ", "advcl": "VB", "advmod": "RB", "agent": "IN",
    "amod": "JJ", "aux": "VB", "auxpass": "VB", "case": "POS", "cc": "CC", "ccomp": "VB",
    "csubj": "VB", "det": "DT", "expl": "EX", "mark": "IN", "neg": "RB", "nummod": "CD",
    "pcomp": "VBG", "prep": "IN", "prt": "RP", "punct": ".", "relcl": "VB", "xcomp": "VB",
}  # fmt: skip


# One object for each string, which is then hashed once and compared by its address.
_BY_HASH, _LABELS, _LOWER = (Memory[str](50_000) for _ in range(3))


def _lower(words: list[str]) -> list[str]:
    return [word.lower().replace("’", "'") for word in words]


@dataclass(slots=True)
class Parse:
    """Words, lower-cased lemmas, Penn tags, dependency labels and heads (a root heads itself).

    Labels and heads that follow Universal Dependencies are converted to `en_core_web`'s.
    """

    words: list[str]
    spaces: list[int]
    lemmas: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]
    lower: list[str] = field(init=False)
    children: list[list[int]] = field(init=False)

    def __post_init__(self) -> None:
        self.lower = _LOWER.recall(self.words, _lower)
        if is_universal(self.lower, self.tags, self.deps, self.heads):
            self.deps, self.heads = from_universal(self.lower, self.tags, self.deps, self.heads)
        if "" in self.tags:
            pairs = zip(self.tags, self.deps, strict=True)
            self.tags = [tag or _TAG_OF_DEP.get(dep, "NN") for tag, dep in pairs]
        self.children = [[] for _ in self.words]
        for i, head in enumerate(self.heads):
            if head != i:
                self.children[head].append(i)

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def from_doc(cls, doc: Doc) -> "Parse":
        """Read a parsed Doc. Missing tags are guessed, and a missing lemma is the word itself."""
        if not len(doc):
            return cls([], [], [], [], [], [])
        string = doc.vocab.strings.__getitem__
        table = doc.to_array(_COLUMNS)
        orths, lemmas, tags, labels, _, spaces, coarse = table.T.tolist()
        strings = partial(map, string)
        words, lemmas = _BY_HASH.recall(orths, strings), _BY_HASH.recall(lemmas, strings)
        tags, labels = (
            _LABELS.recall(x, lambda new: map(sys.intern, strings(new))) for x in (tags, labels)
        )
        if "" in tags:
            tags = [
                tag or _TAG_OF_POS.get(string(x), "") for tag, x in zip(tags, coarse, strict=True)
            ]
        return cls(
            words,
            spaces,
            [(lemma or word).lower() for lemma, word in zip(lemmas, words, strict=True)],
            tags,
            labels,
            [i + offset for i, offset in enumerate(table[:, 4].astype("int64").tolist())],
        )

    def copy(self) -> "Parse":
        """A parse whose tags, lemmas and arcs can be changed without touching this one."""
        twin = Parse.__new__(Parse)
        twin.words, twin.spaces, twin.lower = self.words, self.spaces, self.lower
        twin.lemmas, twin.tags = self.lemmas[:], self.tags[:]
        twin.deps, twin.heads, twin.children = self.deps[:], self.heads[:], self.children[:]
        return twin

    def attach(self, token: int, head: int, dep: str) -> None:
        """Move `token` under `head`, which must not be below it. Its own index makes it a root."""
        # Lists of children are replaced and never changed, since copies share them.
        old = self.heads[token]
        self.children[old] = [i for i in self.children[old] if i != token]
        self.heads[token], self.deps[token] = head, dep
        if head != token:
            self.children[head] = sorted([*self.children[head], token])

    def child(self, head: int, *deps: str) -> int | None:
        """The first child of `head` with one of these labels."""
        for i in self.children[head]:
            if self.deps[i] in deps:
                return i
        return None

    def all_children(self, head: int, *deps: str) -> list[int]:
        """Every child of `head` with one of these labels, left to right."""
        return [i for i in self.children[head] if self.deps[i] in deps]

    def subtree(self, head: int) -> list[int]:
        """`head` and everything below it, each token after its own head."""
        found = [head]
        for i in found:
            found.extend(self.children[i])
        return found

    def dominates(self, head: int, token: int) -> bool:
        """Whether `token` is `head`, or is below it."""
        while token != head and self.heads[token] != token:
            token = self.heads[token]
        return token == head

    def roots(self) -> list[int]:
        """The head word of each sentence."""
        return [i for i, head in enumerate(self.heads) if head == i]

    def sentences(self) -> list[tuple[int, int]]:
        """The token range of each sentence."""
        starts = [0]
        roots = self.roots()
        for previous, root in pairwise(roots):
            # Hand-built trees may interleave; each range still holds exactly one root.
            starts.append(max(previous + 1, min(self.subtree(root))))
        return list(zip(starts, [*starts[1:], len(self)], strict=True)) if self.words else []

    def word_after(self, token: int) -> str:
        """The next word in lower case, or "" at the end."""
        return self.lower[token + 1] if token + 1 < len(self.lower) else ""

    def word_before(self, token: int) -> str:
        """The previous word in lower case, or "" at the start."""
        return self.lower[token - 1] if token > 0 else ""

    def text(self, start: int, end: int) -> str:
        """These tokens as they were written, with any space after the last."""
        pairs = zip(self.words[start:end], self.spaces[start:end], strict=True)
        return "".join([word + " " if space else word for word, space in pairs])

    def offsets(self) -> list[int]:
        """The character offset of each token, and then the length of the text."""
        widths = (len(word) + space for word, space in zip(self.words, self.spaces, strict=True))
        return list(accumulate(widths, initial=0))
