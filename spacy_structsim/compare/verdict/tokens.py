"""A text as the audit reads it: every word and every mark, and nothing reduced to a lemma.

    Don't run --force on v2.1!      Don't  run   --force  on        v2.1    !
                                    word   word  code     function  number  mark

The text is cut anew, since spaCy's tokens depend on case and spacing. Each token keeps the range of
spaCy's tokens that it lies in, and takes its tag from them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache

from spacy_structsim.compare.reading.text import Text
from spacy_structsim.compare.results import Extent
from spacy_structsim.lexicon.morphology import CACHE_SIZE
from spacy_structsim.lexicon.quantities.units import UNITS
from spacy_structsim.lexicon.spelling import is_known
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["Sort", "Token", "Tokens", "extent_of", "keys_of", "lemmas_of", "own_tokens"]

_ATOM = re.compile(
    r"""(?P<code>(?:\w+://|www\.|(?<![^\s"'`(=])(?:~|\.\.?)?/(?=[^\W\d])|\b[A-Za-z]:\\)
            [^\s"'`<>]*[\w/]                                      # an address or a path
        |[\w+-]+(?:\.[\w+-]+)*@\w[\w.-]*\w                        # an email address
        |(?<![^\s"'`(=])(?:--?|\.)[A-Za-z][\w-]*)                 # a flag, or ".env"
    |(?P<quote>``|'')|(?P<clitic>^'s$)
    |(?P<initials>\b(?:[A-Za-z]\.){2,}(?!\w)|\b(?:[A-Z]\.)+[A-Z]\b)
    |(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+)
    |(?P<number>(?:(?<![\w)%-])-)?(?:(?<![\w.])\.)?\d+(?:[.,:/]\d+)*[^\W⁰¹²³⁴-⁹]*)
    |(?P<word>[^\W⁰¹²³⁴-⁹]+(?:(?:\.(?=[a-z_\d])|'(?=[^\W\d]))[^\W⁰¹²³⁴-⁹]+)*)
    |(?P<mark>[.!?]+|\S)""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"[\d_.]|^[a-z]{2,}[A-Z]")
_PLAIN = str.maketrans("‘’“”–—−′″", "''\"\"---'\"")
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_MARKS = frozenset(".!?,;:-…()\"'")
_STARTS_AFTER = frozenset('.!?:"(-')
_FUNCTION_TAGS = frozenset(
    "CC DT EX IN MD PDT POS PRP PRP$ RP TO UH WDT WP WP$ WRB".split()  # noqa: SIM905
)
_FUNCTION_WORDS = (
    word_set("grammar", "auxiliaries")
    | word_set("grammar", "question words")
    | word_set("harmless", "scoped")
    | {*word_table("grammar", "pronoun concepts"), *word_table("grammar", "modal adverbs")}
    | {"be", "been", "being", "here", "there", "now", "then", "more", "less", "least", "too", "so"}
    | {"very", "still", "yet", "already", "ever", "ago", "up", "down", "out", "off", "other"}
)


class Sort(IntEnum):
    """What a token is. From `NAME` on they are protected: no model may pass a change to one."""

    MARK = 0
    FUNCTION = 1
    CONTENT = 2
    NAME = 3
    NUMBER = 4
    CODE = 5
    SYMBOL = 6


@dataclass(slots=True, eq=False)
class Token:
    """Two tokens are equal if their keys are. A harmless edit changes keys, or their order."""

    key: str
    text: str  # as written
    word: str  # in lower case
    sort: Sort
    tag: str
    start: int  # of spaCy's tokens
    end: int
    is_joined: bool = False  # to the token before, with no space
    is_initial: bool = False  # where any word may have a capital
    is_quoted: bool = False

    def read_as(self, word: str, sort: Sort = Sort.FUNCTION) -> "Token":
        """Another word at this one's place."""
        return replace(self, key=word, word=word, sort=sort)


class Tokens:
    """The tokens of some sentences in a row, less their courtesy, as the edits have left them."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts, self.text = texts, texts[0]
        self.start, self.end = texts[0].bounds[0], texts[-1].bounds[1]
        self.items = list(self._cut())
        self.written = tuple(self.items)
        self._read_quotes()
        self._read_names()
        for text in texts:
            for value in text.values.values():
                for token in self.within(value.start, value.end):
                    if token.sort not in (Sort.MARK, Sort.CODE) or token.word in UNITS:
                        token.sort = Sort.NUMBER

    @property
    def keys(self) -> list[str]:
        """The key of each token."""
        return [token.key for token in self.items]

    @cached_property
    def words(self) -> frozenset[str]:
        """The words as they were written, in lower case."""
        return frozenset([token.word for token in self.written])

    @cached_property
    def habit(self) -> str:
        """ "lower", "upper" or "title", if all the words are cased in one way."""
        return _habit(self.written)

    def habit_near(self, token: Token) -> str:
        """The text's habit, or else that of this token's sentence, such as a subject line."""
        stops = [x.start for x in self.written if x.word[0] in ".!?" and x.sort == Sort.MARK]
        first = max((i for i in stops if i < token.start), default=-1)
        end = min((i for i in stops if i > token.start), default=self.end)
        habit = self.habit or _habit([x for x in self.written if first < x.start < end])
        return habit if habit != "lower" else self.habit

    @cached_property
    def is_english(self) -> bool:
        """Whether most of the words, names and codes aside, are."""
        words = [
            x.word.partition("'")[0].removesuffix("n" * x.word.endswith("n't"))
            for x in self.written
            if x.word[0].isalpha()
            and x.sort <= Sort.NAME
            and (x.text.islower() or self.habit or (x.is_initial and x.tag != "NNP"))
        ]
        return 2 * sum(map(_is_common, words)) > len(words) or not words

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The dependents of each of spaCy's tokens that has any."""
        found: dict[int, list[int]] = {}
        for i, head in enumerate(self.text.token_heads[self.start : self.end], self.start):
            if head != i:
                found.setdefault(head, []).append(i)
        return found

    def dependents(self, head: int, *deps: str) -> list[int]:
        """The dependents of one of spaCy's tokens that have one of these labels."""
        return [i for i in self.children.get(head, ()) if self.text.deps[i] in deps]

    def labelled(self, *deps: str) -> list[int]:
        """Those of spaCy's tokens that have one of these labels."""
        labels = self.text.deps[self.start : self.end]
        return [i for i, dep in enumerate(labels, self.start) if dep in deps]

    def within(self, start: int, end: int) -> list[Token]:
        """The tokens that lie in a range of spaCy's."""
        return [token for token in self.items if start <= token.start < end]

    def phrase(self, head: int) -> list[Token]:
        """The tokens at and under one of spaCy's, less any comma or stop at either end."""
        below = [head]
        for i in below:
            below += self.children.get(i, ())
        found = self.within(min(below), max(below) + 1)
        for end in (0, -1):
            while found and found[end].word[0] in ",.;?!":
                del found[end]
        return found

    def replace(self, old: Sequence[Token], new: Iterable[Token] = ()) -> None:
        """Take out some tokens, and put others where the first of them stood."""
        at, gone = self.items.index(old[0]), set(old)
        kept = [[x for x in part if x not in gone] for part in (self.items[:at], self.items[at:])]
        self.items = [*kept[0], *new, *kept[1]]

    def beside(self, token: Token, step: int) -> Token:
        """The token so many places on. Beyond the text's ends there are empty marks."""
        at = self.items.index(token) + step
        return self.items[at] if 0 <= at < len(self.items) else _NOTHING

    def _cut(self) -> Iterator[Token]:
        text, first, is_initial = self.text, self.start, True
        cased, spaces, courtesy = text.cased, text.spaces, text.courtesy
        for i in range(self.start, self.end):
            if i in courtesy or cased[i].isspace():
                first, is_initial = i + 1, is_initial or i in courtesy
            elif spaces[i] or i + 1 == self.end or i + 1 in courtesy or cased[i + 1].isspace():
                word = text.tokens[i]
                if first == i and word.isalpha() and (word == cased[i] or cased[i].istitle()):
                    sort = _sort_of_word(word, text.tags[i])
                    yield Token(
                        cased[i], cased[i], word, sort, text.tags[i], i, i + 1, False, is_initial
                    )
                    is_initial = False
                else:
                    for token in self._cut_run(first, i + 1):
                        token.is_initial = is_initial
                        is_initial = token.sort == Sort.MARK and token.word[0] in _STARTS_AFTER
                        is_initial = is_initial and (token.word != "-" or not token.is_joined)
                        yield token
                first = i + 1

    def _cut_run(self, first: int, end: int) -> Iterator[Token]:
        """Some of spaCy's tokens that have no space between them."""
        parts = self.text.cased[first:end]
        owners = [i for i, part in enumerate(parts, first) for _ in part]
        for found in _ATOM.finditer("".join(parts).translate(_PLAIN)):
            spelt, kind, at = found[0], found.lastgroup, found.start()
            start, stop = owners[at], owners[found.end() - 1] + 1
            tag, key = self.text.tags[start], spelt
            if kind == "raised":
                yield Token("^", "^", "^", Sort.SYMBOL, tag, start, stop, True)
                sort, key = Sort.NUMBER, spelt.translate(_LOWERED)
            elif kind in ("quote", "clitic"):
                sort, key = Sort.MARK, '"' if kind == "quote" else spelt
            elif kind == "mark":
                is_or = spelt == "/" and len(parts) > 2 and "".join(parts[::2]).isalpha()
                sort = Sort.MARK if spelt[0] in _MARKS or is_or else Sort.SYMBOL
            elif kind == "initials":
                sort, key = Sort.CONTENT, spelt.replace(".", "")
            elif kind == "number":
                sort = Sort.NUMBER
            elif kind == "code" or _IDENTIFIER.search(spelt):
                sort = Sort.CODE
            else:
                sort = _sort_of_word(spelt.lower(), tag)
            yield Token(key, key, key.lower(), sort, tag, start, stop, at > 0)

    def _read_quotes(self) -> None:
        """A mark that closes no quotation is a possessive's, or stands for feet or inches."""
        opened: dict[str, int] = {}
        for k, token in enumerate(self.items):
            if token.word in ("{", "}"):  # data, in which every letter counts
                first = opened.setdefault("{", k)
                for inner in self.items[first:k]:
                    inner.sort = Sort.CODE if inner.sort > Sort.MARK else inner.sort
                opened.pop("{" * (token.word == "}"), None)
            if token.word not in ("'", '"', "`"):
                continue
            before = self.items[k - 1] if token.is_joined else _NOTHING
            if token.word in opened:
                first = opened.pop(token.word)
                for inner in self.items[first : k + 1]:
                    inner.is_quoted = True
                    if token.word == "`" and inner.word != "`":
                        inner.sort = Sort.CODE
                if k == first + 2 and (mark := self.items[k - 1]).sort == Sort.MARK:
                    spaced = " " * (not mark.is_joined), mark.word, " " * (not token.is_joined)
                    mark.key = mark.word = f"<{''.join(spaced)}>"  # ", " is not ","
                    mark.sort = Sort.SYMBOL
            elif before.sort == Sort.NUMBER and token.word != "`":
                token.key = token.word = "′" if token.word == "'" else "″"
                token.sort = Sort.SYMBOL
            elif token.word == "'" and before.word.endswith("s"):
                token.key = token.word = "'s"
            elif before.sort == Sort.MARK:
                opened[token.word] = k

    def _read_names(self) -> None:
        """A capital shows a name. Where any word may have one, or none has, the tagger decides."""
        for k, token in enumerate(self.items):
            if token.sort > Sort.CONTENT or not token.word[0].isalpha() or token.word[:2] in _SELF:
                continue
            is_tagged = token.tag[:3] == "NNP"
            if token.text.islower():
                is_name = is_tagged and self.habit == "lower"
                if len(token.word) == 1 and token.word != "a":
                    token.sort = Sort.CODE  # a variable, or a label
            elif token.is_initial or self.habit:
                is_name = is_tagged or (token.sort == Sort.CONTENT and not is_known(token.word))
                is_name = is_name and (token.sort == Sort.CONTENT or not self.habit)
            else:
                is_name = token.sort == Sort.CONTENT or self.items[k - 1].sort > Sort.MARK
            if is_name and token.sort != Sort.CODE:
                token.sort = Sort.NAME


_NOTHING = Token("", "", " ", Sort.MARK, "", -1, -1)
_SELF = ("i", "i'")


def keys_of(tokens: Iterable[Token]) -> list[str]:
    """The key of each token."""
    return [token.key for token in tokens]


def own_tokens(side: Tokens, other: Tokens) -> list[Token]:
    """The tokens whose key the other text lacks."""
    theirs = set(other.keys)
    return [token for token in side.items if token.key not in theirs]


def extent_of(tokens: Iterable[Token]) -> Extent | None:
    """The least range of spaCy's tokens that holds them. A stop that was only implied has none."""
    found = [token for token in tokens if token.start < token.end]
    return (min(x.start for x in found), max(x.end for x in found)) if found else None


@lru_cache(CACHE_SIZE)
def lemmas_of(word: str) -> frozenset[str]:
    """The word, and all that it may be a form of."""
    wordnet = load_wordnet()
    forms = {form for pos in "nva" for form in wordnet.base_forms(word, pos)}
    guesses = (word.removesuffix(x) for x in ("s", "es", "ed", "ing")) if not forms else ()
    return frozenset({word, *forms, *guesses})


def _habit(tokens: Sequence[Token]) -> str:
    words = [x for x in tokens if x.word[0].isalpha() and x.sort != Sort.CODE]
    if all(x.text.islower() or x.word == "i" for x in words):
        return "lower"
    if len(words) > 1 and all(x.text.isupper() for x in words):
        return "upper"
    long = [x for x in words if x.sort > Sort.FUNCTION]
    is_title = all(not x.text.islower() for x in long) and not any(
        x.text.islower() and (len(x.word) > 4 or x.tag[:2] == "VB") for x in words
    )
    is_heading = len(long) == len(words) == 2 and all(x.tag[:2] == "NN" for x in words)
    return "title" if is_title and (len(long) > 2 or is_heading) else ""


def _sort_of_word(word: str, tag: str) -> Sort:
    is_function = word in _FUNCTION_WORDS or (tag in _FUNCTION_TAGS and is_known(word))
    return Sort.FUNCTION if is_function or word.endswith("n't") else Sort.CONTENT


@lru_cache(CACHE_SIZE)
def _is_common(word: str) -> bool:
    """WordNet has most short strings, as abbreviations: "il", "est"."""
    wordnet = load_wordnet()
    if not is_known(word):  # "websocket"
        return any(
            is_known(word[:k]) and is_known(word[k:]) for k in range(3, min(len(word), 24) - 3)
        )
    if len(word) > 3 or word in _FUNCTION_WORDS:
        return True
    is_listed = any(wordnet.base_forms(word, pos) for pos in "nvar")
    return not is_listed or any(
        wordnet.frequency(form, pos) for form in lemmas_of(word) for pos in "nvar"
    )
