"""spaCy's components, with the same output for less work. They use its documented API alone.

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
from typing import Any

from spacy.attrs import LEMMA, MORPH, POS
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.language import Language
from spacy.lookups import Lookups
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc, MorphAnalysis
from spacy.vocab import Vocab

from spacy_structsim.pipeline.blas import use_numpy_blas

__all__ = ["MaskRuler", "MemoLemmatizer", "take_shortcuts"]

_CAPACITY = 20_000  # entries in each cache
_STRINGS = {"ORTH": "text", "TEXT": "text", "LOWER": "lower_", "TAG": "tag_", "DEP": "dep_"}
_FLAGS = {name: name.lower() for name in ("IS_SPACE", "IS_PUNCT", "IS_ALPHA", "IS_DIGIT")}
_WRITABLE = {
    "DEP",
    "LEMMA",
    "MORPH",
    "NORM",
    "POS",
    "TAG",
}  # a token's own, not its word's


def take_shortcuts(nlp: Language) -> None:
    """Speed up the pipeline's components in place, where they are spaCy's own."""
    for _, component in nlp.components:
        if type(component) is AttributeRuler:
            component.__class__ = MaskRuler
        elif type(component) is EnglishLemmatizer and component.mode == "rule":
            component.__class__ = MemoLemmatizer
            component.cache = _Lemmas()
    use_numpy_blas(nlp)


class _UnsupportedError(Exception):
    """A pattern needs spaCy's own matcher."""


def _value(vocab: Vocab, name: str, value: Any) -> Any:
    """What a token's setter takes for the value that a rule gives."""
    if name not in _WRITABLE or not isinstance(value, str):
        raise _UnsupportedError
    return MorphAnalysis(vocab, value) if name == "MORPH" else vocab.strings[value]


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
        self.columns: dict[str, _Column] = {}
        self.attrs: dict[int, dict[str, Any]] = {}  # by pattern, in the rules' order
        self.phrases: dict[int, tuple[int, int]] = {}  # length, and the token to change
        self.merged: dict[int, dict[str, Any]] = {}
        try:
            self._read(ruler)
        except _UnsupportedError:
            self.columns = {}
        self.phrase_bits = sum(self.phrases)
        self.word_bits = sum(self.attrs) - self.phrase_bits

    def _read(self, ruler: Any) -> None:
        bit = 1
        for rule in ruler.patterns:
            attrs = {x.lower(): _value(ruler.vocab, x, y) for x, y in rule["attrs"].items()}
            for pattern in rule["patterns"]:
                length = len(pattern)
                if not -length <= rule["index"] < length:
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
                for name, value in (self.merged.get(bits) or self._merge(bits)).items():
                    setattr(token, name, value)

    def _phrases_at(self, masks: list[int], start: int) -> Iterator[tuple[int, int]]:
        for bit, (length, index) in self.phrases.items():
            fits = start + length <= len(masks)
            if fits and all(masks[start + i] & (bit << i) for i in range(length)):
                yield bit, start + index

    def _merge(self, bits: int) -> dict[str, Any]:
        """A later rule overrides an earlier one."""
        merged: dict[str, Any] = {}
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

    def add(self, *args: Any, **kwargs: Any) -> None:
        self._masks = None
        super().add(*args, **kwargs)

    def clear(self) -> None:
        self._masks = None
        super().clear()

    def __call__(self, doc: Doc) -> Doc:
        masks = self._masks = self._masks or _Masks(self)
        if not masks.columns:
            return super().__call__(doc)
        masks.apply(doc)
        return doc


class _Lemmas(dict[tuple[str, int, int], str]):
    """The lemmas found so far, and the lemmatizer that found them, whose own cache goes with it."""

    finder: EnglishLemmatizer | None = None

    def clear(self) -> None:
        self.finder = None
        super().clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Lemmas, ()


class MemoLemmatizer(EnglishLemmatizer):
    """Remembers every lemma, where spaCy remembers only some, and bounds that `cache`."""

    cache: Any

    def _finder(self) -> EnglishLemmatizer:
        """spaCy's own lemmatizer, with sets for the long lists that it searches item by item."""
        lookups = Lookups()
        for name in self.lookups.tables:
            table = self.lookups.get_table(name)
            if name == "lemma_index":
                lookups.add_table(name, {pos: frozenset(words) for pos, words in table.items()})
            else:
                lookups.set_table(name, table)
        finder = EnglishLemmatizer(self.vocab, None, mode="rule")
        finder.initialize(lookups=lookups)
        return finder

    def __call__(self, doc: Doc) -> Doc:
        cache = self.cache
        if len(cache) >= _CAPACITY:
            cache.clear()
        finder = cache.finder = cache.finder or self._finder()
        try:
            rows = doc.to_array([LEMMA, POS, MORPH]).tolist()
            for token, (lemma, pos, morph) in zip(doc, rows, strict=True):
                if lemma and not self.overwrite:
                    continue
                # Parts of speech and morphological analyses outlast a memory zone; words do not.
                key = (token.text, pos, morph)
                found = cache.get(key)
                if found is None:
                    found = finder.rule_lemmatize(token)[0]
                    if pos:  # without one, spaCy warns
                        cache[key] = found
                token.lemma_ = found
        except Exception as error:
            return self.get_error_handler()(self.name, self, [doc], error)
        return doc
