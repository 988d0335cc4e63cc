"""spaCy's components, with the same output for less work. This relies on their private parts.

The attribute ruler tries every pattern at every token. Here each token of each pattern is a bit,
and each value of an attribute has the mask of the bits that it allows. A token matches where all
its masks agree:

    {TAG: MD}  {TAG: MD, LOWER: ca}  {DEP: aux}
        1               1                1        TAG "MD"
        1               0                1        LOWER "will"
        1               1                1        DEP "aux"

Ruler and lemmatizer keep their parents' settings and files, so a saved pipeline has spaCy's own.
"""

import re
from collections.abc import Callable, Iterator
from operator import and_, attrgetter
from types import SimpleNamespace
from typing import Any

from spacy.attrs import DEP, LEMMA, MORPH, NORM, POS, TAG
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc, Token
from spacy.tokens._retokenize import set_token_attrs

from spacy_structsim.pipeline.blas import use_numpy_blas

__all__ = ["MaskRuler", "MemoLemmatizer", "take_shortcuts"]

_CAPACITY = 20_000  # entries in each cache
_STRINGS = {"ORTH": "text", "TEXT": "text", "LOWER": "lower_", "TAG": "tag_", "DEP": "dep_"}
_FLAGS = {name: name.lower() for name in ("IS_SPACE", "IS_PUNCT", "IS_ALPHA", "IS_DIGIT")}
_WRITABLE = {DEP, LEMMA, MORPH, NORM, POS, TAG}  # these belong to the token, not to its word


def take_shortcuts(nlp: Language) -> None:
    """Speed up the pipeline's components in place, where they are spaCy's own."""
    for _, component in nlp.components:
        if type(component) is AttributeRuler:
            component.__class__ = MaskRuler
        elif type(component) is EnglishLemmatizer:
            component.__class__ = MemoLemmatizer
    use_numpy_blas(nlp)


class _UnsupportedError(Exception):
    """A pattern needs spaCy's own matcher."""


class _Column(dict[Any, int]):
    """The mask of each value of one attribute."""

    def __init__(self) -> None:
        self.tested = 0
        self.literals: dict[Any, int] = {}
        self.tests: list[tuple[int, Callable[[str], Any]]] = []

    def require(self, bit: int, wanted: Any, kind: type) -> None:
        if self.tested & bit:
            raise _UnsupportedError
        self.tested |= bit
        if isinstance(wanted, kind):
            self.literals[wanted] = self.literals.get(wanted, 0) | bit
            return
        if kind is not str or not isinstance(wanted, dict) or len(wanted) != 1:
            raise _UnsupportedError
        ((operator, value),) = wanted.items()
        is_list = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
        if operator == "IN" and is_list:
            self.literals.update({item: self.literals.get(item, 0) | bit for item in value})
        elif operator == "NOT_IN" and is_list:
            self.tests.append((bit, lambda found: found not in value))
        elif operator == "REGEX" and isinstance(value, str):
            self.tests.append((bit, re.compile(value).search))
        else:
            raise _UnsupportedError

    def __missing__(self, value: Any) -> int:
        mask = ~self.tested | self.literals.get(value, 0)
        for bit, test in self.tests:
            if test(value):
                mask |= bit
        if len(self) >= _CAPACITY:
            self.clear()
        self[value] = mask
        return mask


class _Masks:
    """A ruler's patterns as they were at one time. The first token's bit stands for a pattern."""

    def __init__(self, ruler: AttributeRuler) -> None:
        self.matcher, self.count = ruler.matcher, len(ruler.attrs)
        self.columns: dict[str, _Column] = {}
        self.attrs: dict[int, dict[int, int]] = {}  # by pattern, in the rules' order
        self.phrases: dict[int, tuple[int, int]] = {}  # length, and the token to change
        self.merged: dict[int, dict[int, int]] = {}
        try:
            self._read(ruler)
        except _UnsupportedError:
            self.columns = {}
        self.phrase_bits = sum(self.phrases)
        self.word_bits = sum(self.attrs) - self.phrase_bits

    def _read(self, ruler: Any) -> None:
        bit = 1
        for rule, attrs in zip(ruler.patterns, ruler.attrs, strict=True):
            for pattern in rule["patterns"]:
                length = len(pattern)
                if not -length <= rule["index"] < length or not attrs.keys() <= _WRITABLE:
                    raise _UnsupportedError
                self.attrs[bit] = attrs
                if length > 1:
                    self.phrases[bit] = length, rule["index"] % length
                for token in pattern:
                    for name, wanted in token.items():
                        if name not in _STRINGS and name not in _FLAGS:
                            raise _UnsupportedError
                        column = self.columns.setdefault(
                            _STRINGS.get(name) or _FLAGS[name], _Column()
                        )
                        column.require(bit, wanted, str if name in _STRINGS else bool)
                    bit <<= 1

    def apply(self, doc: Doc) -> None:
        tokens = list(doc)
        masks = [-1] * len(tokens)
        for name, column in self.columns.items():
            masks = list(map(and_, masks, map(column.__getitem__, map(attrgetter(name), tokens))))
        matched = [mask & self.word_bits for mask in masks]
        for start, mask in enumerate(masks):
            if mask & self.phrase_bits:
                for bit, target in self._phrases_at(masks, start):
                    matched[target] |= bit
        for token, bits in zip(tokens, matched, strict=True):
            if bits:
                set_token_attrs(token, self.merged.get(bits) or self._merge(bits))

    def _phrases_at(self, masks: list[int], start: int) -> Iterator[tuple[int, int]]:
        for bit, (length, index) in self.phrases.items():
            fits = start + length <= len(masks)
            if fits and all(masks[start + i] & (bit << i) for i in range(length)):
                yield bit, start + index

    def _merge(self, bits: int) -> dict[int, int]:
        """A later rule overrides an earlier one."""
        merged: dict[int, int] = {}
        for bit, attrs in self.attrs.items():
            if bits & bit:
                merged.update(attrs)
        if len(self.merged) < _CAPACITY:
            self.merged[bits] = merged
        return merged

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy of the ruler makes its own


class MaskRuler(AttributeRuler):
    """Matches by masks, unless a pattern has an operator or attribute that they cannot express."""

    _masks: _Masks | None = None

    def __call__(self, doc: Doc) -> Doc:
        masks = self._masks
        if masks is None or masks.matcher is not self.matcher or masks.count != len(self.attrs):
            masks = self._masks = _Masks(self)
        if not masks.columns:
            return super().__call__(doc)
        masks.apply(doc)
        return doc


class _KnownLemmas:
    """The lemmatizer's tables, with sets for the long lists that spaCy searches item by item."""

    def __init__(self, lookups: Any) -> None:
        self.lookups = lookups
        self._sets: dict[str, tuple[list[str], int, frozenset[str]]] = {}

    def get_table(self, name: str, default: Any) -> Any:
        return self if name == "lemma_index" else self.lookups.get_table(name, default)

    def get(self, pos: str, default: Any = None) -> Any:
        words = self.lookups.get_table("lemma_index", {}).get(pos, default)
        if not isinstance(words, list):
            return words
        known = self._sets.get(pos)
        if known is None or known[0] is not words or known[1] != len(words):
            known = self._sets[pos] = words, len(words), frozenset(words)
        return known[2]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a copy of the lemmatizer makes its own


class MemoLemmatizer(EnglishLemmatizer):
    """Remembers every lemma, where spaCy remembers only some, and bounds that `cache`."""

    _known: _KnownLemmas | None = None

    def _lemma(self, token: Token) -> str:
        """spaCy's own rules, run on a stand-in for this component."""
        if self._known is None or self._known.lookups is not self.lookups:
            self._known = _KnownLemmas(self.lookups)
        other: Any = SimpleNamespace(cache={}, lookups=self._known, is_base_form=self.is_base_form)
        return EnglishLemmatizer.rule_lemmatize(other, token)[0]

    def __call__(self, doc: Doc) -> Doc:
        if not self._validated or self.lemmatize != self.rule_lemmatize:
            return super().__call__(doc)
        cache = self.cache
        if len(cache) >= _CAPACITY:
            cache.clear()
        try:
            rows = doc.to_array([LEMMA, POS, MORPH]).tolist()
            for token, (lemma, pos, morph) in zip(doc, rows, strict=True):
                if lemma and not self.overwrite:
                    continue
                # Parts of speech and morphological analyses outlast a memory zone; words do not.
                key = (token.text, pos, morph)
                found = cache.get(key)
                if found is None:
                    found = self._lemma(token)
                    if pos:  # without one, spaCy warns
                        cache[key] = found
                token.lemma_ = found
        except Exception as error:
            return self.get_error_handler()(self.name, self, [doc], error)
        return doc
