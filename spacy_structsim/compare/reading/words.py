"""Which tokens become words, and under which keys."""

from bisect import bisect_left
from unicodedata import combining, normalize

from spacy_structsim.compare.reading.courtesy import Courtesy
from spacy_structsim.compare.reading.indexed import IndexedDoc
from spacy_structsim.compare.reading.terms import VALUE, Lexicon
from spacy_structsim.compare.reading.text import Kind
from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.negation import without_affix
from spacy_structsim.lexicon.quantities.bounds import opens_bound
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.structure.drs.structure import Node

__all__ = ["Reader"]

_FILLERS = word_set("meaning", "fillers")
_SILENT_LINKERS = word_set("meaning", "silent linkers")
_LIMITS = word_table("meaning", "limits")
_ARITHMETIC = word_table("meaning", "arithmetic")
_ALWAYS_READ = word_table("meaning", "always read")
_NO = ("no", "not")
_TURNED = {"more": "less", "less": "more", "fewer": "more", "few": "more"}  # "no more than 5"
_SPECIAL = frozenset({*_LIMITS, *_ARITHMETIC, *_ALWAYS_READ})
_NOUN_KINDS = {
    "nsubj": Kind.SUBJECT, "ROOT": Kind.SUBJECT, "dobj": Kind.OBJECT, "nsubjpass": Kind.OBJECT,
    "compound": Kind.NOUN_MODIFIER, "nmod": Kind.NOUN_MODIFIER, "amod": Kind.NOUN_MODIFIER,
}  # fmt: skip


class Reader:
    """The words of one range of tokens, and which word each referent became."""

    def __init__(self, source: IndexedDoc, start: int, end: int, courtesy: Courtesy) -> None:
        self.parse, self.structure, self.nodes = source.parse, source.structure, source.nodes
        self.start, self.end, self.courtesy = start, end, courtesy
        self.edges = source.edges(start, end)
        self.keys: list[str] = []
        self.kinds: list[int] = []
        self.extents: list[tuple[int, int]] = []
        self.index: dict[int, int] = {}  # a referent's word, by its token
        self.spoken: list[Node] = []
        self.parts: list[tuple[int, int]] = []  # a name's token, and another word of that name
        self.sums: list[tuple[str, int, int]] = []  # an operation, and its numbers' tokens
        self.affixed: list[int] = []
        self.antecedents: dict[int, int] = {}

    def read_words(self, lexicon: Lexicon) -> None:
        parse, nodes = self.parse, self.nodes
        marks_role = set()
        for edge in self.edges:
            if edge.name == "equality":
                pronoun = nodes.get(edge.dependent)
                if pronoun and pronoun.sort == "pronoun":
                    self.antecedents[edge.dependent] = edge.head
            elif edge.name == "recipient":
                marks_role.add(parse.heads[edge.dependent])
        covered = {
            i: node
            for node in map(nodes.get, range(self.start, min(self.end + 8, len(parse))))
            if node and node.end - node.start > 1
            for i in range(node.start, node.end)
        }
        left_out = self.courtesy.tokens
        for i in range(self.start, self.end):
            if i in left_out:
                continue
            node = nodes.get(i)
            if parse.lower[i] in _SPECIAL and i not in covered and (key := self._special(i)):
                self._add(key, Kind.ADVERB, i, i + 1)
            elif node:
                self._add_referent(node)
            elif i in covered:
                is_word = covered[i].sort == "name" or covered[i].token >= self.end
                if is_word and parse.lower[i] != "-":
                    self.parts.append((covered[i].token, len(self.keys)))
                    self._add(parse.lower[i], Kind.NAME, i, i + 1)
            elif parse.deps[i] in ("prep", "mark") and i not in marks_role:
                if parse.lower[i] not in _SILENT_LINKERS and parse.tags[i] != "_SP":
                    self._add(parse.lower[i], Kind.LINKER, i, i + 1)
            elif (
                parse.tags[i] in ("NN", "NNP", "SYM", "NFP", "XX") and not parse.lower[i].isascii()
            ):
                self._add(parse.lower[i], Kind.NOUN, i, i + 1)
        if not self.keys:  # nothing but grammar words or punctuation
            for i in range(self.start, self.end):
                if not parse.lower[i].isspace() and i not in left_out:
                    self._add(parse.lower[i], Kind.FILLER, i, i + 1)
        if lexicon.knowledge.canonical:
            self._use_own_words(lexicon.knowledge.canonical)

    def _add(self, key: str, kind: int, start: int, end: int) -> None:
        if key[0] == VALUE and kind != Kind.VALUE:
            key = key.lstrip(VALUE) or "number"
        if kind == Kind.NAME and key[1::2] == "." * (len(key) // 2) and len(key) > 3:
            key = key[::2]  # "U.N." is "UN"
        if not key.isascii() and kind == Kind.NAME:
            key = _without_accents(key)
        self.keys.append(key)
        self.kinds.append(kind)
        self.extents.append((start, end))

    def _add_referent(self, node: Node) -> None:
        parse, i = self.parse, node.token
        if node.concept == "be" or parse.lower[i].isspace():
            return
        self.index[i] = len(self.keys)
        self.spoken.append(node)
        if i in self.antecedents:
            self._add(self._key(self.nodes[self.antecedents[i]]), Kind.RESOLVED, i, i + 1)
        elif node.sort == "value":
            first, last = max(node.start, self.start), min(node.end, self.end)
            self._add(VALUE + node.concept, Kind.VALUE, first, last)
        elif node.sort == "name":
            self._add(parse.lower[i], Kind.NAME, i, i + 1)
        else:
            key, kind = node.concept, self._kind(node)
            if parse.word_before(i) in _NO and (figure := opens_bound(parse.lower, i - 1)):
                key = _TURNED.get(key, key) if self._starts_value(figure) else key
            elif node.sort == "state" or parse.tags[i] == "VBN":
                key = without_affix(parse.lower[i], node.sort == "state") or key
                if key != node.concept:
                    self.affixed.append(i)
                elif key.endswith(("ed", "ing", "en")):
                    key = lemma_of(key, "VBN")
            has_particle = i + 1 < self.end and key.endswith(" " + parse.word_after(i))
            self._add(key, kind, i, i + 1 + has_particle)

    def _special(self, i: int) -> str:
        """The key of a sign or a small word that counts here, or ""."""
        word = self.parse.lower[i]
        if word in _ALWAYS_READ:
            return "" if i in self.nodes and word.isalpha() else _ALWAYS_READ[word]
        if word in _LIMITS:
            return _LIMITS[word] if self._is_limit(i) else ""
        if not self._is_operation(i):
            return ""
        self.sums.append((_ARITHMETIC[word], i - 1, i + 1))
        return _ARITHMETIC[word]

    def _is_limit(self, i: int) -> bool:
        """ "*Over* $50" is "more than $50", and "*up* to 5" is "at *most* 5"."""
        parse, word = self.parse, self.parse.lower[i]
        if word == "up":
            return parse.word_after(i) == "to" and self._starts_value(i + 2)
        if word in ("least", "most") and parse.word_before(i) != "at":
            return False
        return word == "least" or self._starts_value(i + 1)

    def _is_operation(self, i: int) -> bool:
        """ "7 - 3" has a minus, where "7-3" is a range or a result."""
        parse = self.parse
        if parse.lower[i] == "-" and not (i and parse.spaces[i - 1] and parse.spaces[i]):
            return False
        numbers = map(self.nodes.get, (i - 1, i + 1))
        return all(x and x.sort == "value" and x.start == x.token for x in numbers)

    def _starts_value(self, token: int) -> bool:
        nodes = map(self.nodes.get, range(token, token + 4))
        return any(node and node.sort == "value" and node.start == token for node in nodes)

    def _key(self, node: Node) -> str:
        return self.parse.lower[node.token] if node.sort == "name" else node.concept

    def _kind(self, node: Node) -> Kind:
        dep = self.parse.deps[node.token]
        if node.concept in _FILLERS:
            return Kind.FILLER
        if node.sort == "entity":
            return _NOUN_KINDS.get(dep, Kind.NOUN)
        if node.sort == "event":
            return Kind.MAIN_VERB if dep == "ROOT" else Kind.VERB
        if node.sort == "state":
            return Kind.ADVERB if self.parse.tags[node.token][0] == "R" else Kind.ADJECTIVE
        return Kind.PRONOUN

    def _use_own_words(self, canonical: dict[str, str]) -> None:
        """Read the user's terms, of one word or several, as their canonical forms."""
        lower = self.parse.lower
        for first in range(len(self.keys)):
            for last in range(min(first + 5, len(self.keys)) - 1, first - 1, -1):
                spoken = " ".join(lower[self.extents[first][0] : self.extents[last][1]])
                forms = (spoken.replace(" - ", "-"), " ".join(self.keys[first : last + 1]))
                phrase = next((form for form in forms if form in canonical), None)
                if phrase is not None and self.keys[first]:
                    self._join(first, last, canonical[phrase])
                    break
        kept = [i for i, key in enumerate(self.keys) if key]
        self.index = {token: bisect_left(kept, i) for token, i in self.index.items()}
        self.parts = [(token, bisect_left(kept, i)) for token, i in self.parts]
        self.keys = [self.keys[i] for i in kept]
        self.kinds = [self.kinds[i] for i in kept]
        self.extents = [self.extents[i] for i in kept]

    def _join(self, first: int, last: int, key: str) -> None:
        start, end = self.extents[first][0], self.extents[last][1]
        self.keys[first : last + 1] = [""] * (last - first) + [key]
        self.extents[last] = (start, end)
        self.affixed = [token for token in self.affixed if not start <= token < end]

    def object_of(self, linker: int) -> int:
        """The word that a preposition or conjunction introduces."""
        token = self.extents[linker][0]
        for other in (*self.parse.children[token], self.parse.heads[token]):
            if other in self.index:
                return self.index[other]
        return linker + 1


def _without_accents(name: str) -> str:
    """ "José" is often typed as "Jose". Only Latin letters are changed."""
    plain = "".join(x for x in normalize("NFKD", name) if not combining(x))
    return plain if plain.isascii() and plain.strip() else name
