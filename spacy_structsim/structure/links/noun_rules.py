"""Links inside a noun phrase. A rule takes a token, and yields the links for its arc."""

from collections.abc import Iterator

from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.links.anchors import (
    NOUN_TAGS,
    WORDS,
    conjunction,
    is_name,
    is_set_off,
    is_year,
    named_by,
    noun_anchor,
    number,
    word_anchor,
)
from spacy_structsim.structure.links.model import LinkArc
from spacy_structsim.structure.parse import Parse

__all__ = ["apposition", "determiner", "numeral", "possessor", "premodifier"]

_MODIFIERS = ("amod", "compound", "nmod")
_DEEPEST_COMPOUND = 8


def _is_hyphen(parse: Parse, i: int) -> bool:
    """A hyphen inside a word. To Link Grammar, "long-term" is one word."""
    return (
        0 < i < len(parse) - 1
        and parse.words[i] == "-"
        and not (parse.spaces[i - 1] or parse.spaces[i])
    )


def _is_time_phrase(parse: Parse, noun: int) -> bool:
    return parse.deps[noun] == "npadvmod" and parse.lower[noun] in WORDS.time_nouns


def _is_bare_time(parse: Parse, noun: int) -> bool:
    return parse.lower[noun] in WORDS.time_nouns and parse.child(noun, "det") is None


def _counts(parse: Parse, i: int) -> bool:
    """Whether a number or "many" is the determiner of a plural: "two cats", not "2003 sales"."""
    noun = parse.heads[i]
    if noun < i or _is_hyphen(parse, i + 1) or parse.lower[noun] in WORDS.units:
        return False
    if parse.deps[i] == "nummod":
        if is_year(parse, i):
            return False
        if parse.deps[noun] == "npadvmod" and parse.lemmas[noun] in WORDS.time_nouns:
            return False
        return number(parse, noun) == "p" or (parse.lower[i] == "one" and parse.tags[noun] == "NN")
    return parse.deps[i] == "amod" and parse.lower[i] in WORDS.quantity_adjectives


def _agreement(parse: Parse, word: int, noun: int) -> str:
    if parse.tags[noun] in ("NNS", "NNPS"):
        return "Dmc"
    if parse.lower[word] in WORDS.mass_determiners:
        return "Dmu"
    return "Ds*w" if parse.tags[word] in ("WDT", "WP$") else "Ds"


def _determine(parse: Parse, word: int, noun: int) -> Iterator[LinkArc]:
    """The link from an article or a possessive to what it determines."""
    if word > noun:
        return
    if parse.lower[word] not in WORDS.singular_determiners:
        for child in parse.children[noun]:
            if word < child < noun and _counts(parse, child):
                yield LinkArc("DD", word, child)
                return
        if parse.tags[noun] in ("CD", "JJ", "JJR", "JJS") or named_by(parse, noun) is not None:
            yield LinkArc("DD", word, noun)
            return
    if parse.lower[word] == "the" and is_name(parse, noun) and parse.words[word + 1][0].isupper():
        yield LinkArc("DG", word, noun)
    else:
        yield LinkArc(_agreement(parse, word, noun), word, noun)


def determiner(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Ds "a cat", Dmc "the cats", Dmu "some tea", DD "the poor", DG "the Alps", DTn "every day"."""
    noun = parse.heads[i]
    if _is_time_phrase(parse, noun) and parse.lower[i] in WORDS.time_determiners:
        yield LinkArc("DTn", i, noun)
    elif parse.deps[noun] == "npadvmod" and parse.lower[i] in ("a", "an") and noun == i + 1:
        yield LinkArc("NSa", i, noun)
    else:
        yield from _determine(parse, i, noun)


def possessor(parse: Parse, i: int) -> Iterator[LinkArc]:
    """D "his cat"; YS and D "John's cat"; YP and D "the students' parents"."""
    mark = parse.child(i, "case")
    if mark is not None:
        yield LinkArc("YP" if parse.lower[mark] == "'" else "YS", i, mark)
    yield from _determine(parse, i if mark is None else mark, parse.heads[i])


def numeral(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Dmcn "two cats", Ds "one month"."""
    if _counts(parse, i):
        noun = parse.heads[i]
        yield LinkArc("Dmcn" if number(parse, noun) == "p" else "Ds", i, noun)


def _last_noun(parse: Parse, i: int) -> int:
    """Link Grammar hangs both modifiers of "threat response exercise" on the last noun."""
    noun = parse.heads[i]
    for _ in range(_DEEPEST_COMPOUND):
        if parse.deps[noun] not in _MODIFIERS or parse.heads[noun] <= noun:
            break
        noun = parse.heads[noun]
    return noun


def _acts_as_noun(parse: Parse, i: int) -> bool:
    """An adjective with a capital of its own, or a noun that was tagged as an adjective."""
    if parse.tags[i] != "JJ" or _is_hyphen(parse, i - 1):
        return False
    wordnet, word = load_wordnet(), parse.lower[i]
    if not wordnet.senses(word, "n"):
        return False
    return parse.words[i].istitle() or not wordnet.senses(word, "a")


def _adjective(parse: Parse, i: int) -> Iterator[LinkArc]:
    """A "black dog", L "the first day", AN "Canadian officials"."""
    head, word = parse.heads[i], parse.lower[i]
    article = parse.child(head, "det", "poss")
    is_ranking = parse.tags[i] == "JJS" or word in WORDS.ranking_adjectives
    if is_ranking and article is not None and parse.lower[article] not in ("a", "an"):
        yield LinkArc("L", article, i)
    elif _acts_as_noun(parse, i):
        yield LinkArc("AN", i, _last_noun(parse, i))
    elif (
        parse.tags[i + 1] == "NN" and parse.words[i + 1].islower() and not _is_hyphen(parse, i + 2)
    ):
        yield LinkArc("A", i, i + 1)
    else:
        joint = conjunction(parse, i)
        yield LinkArc("A", i if joint is None else joint, head)


def _starts_personal_name(parse: Parse, i: int) -> bool:
    return is_name(parse, i) and parse.lower[i] not in WORDS.titles


def premodifier(parse: Parse, i: int) -> Iterator[LinkArc]:
    """AN "bacon toast", G "New York", GN "poet John Keats", DTi "last week", Dmc "many cats"."""
    head, tag = parse.heads[i], parse.tags[i]
    if head < i or tag in ("$", "CD") or parse.tags[head] == "CD":
        return
    if _is_hyphen(parse, i) or _is_hyphen(parse, i + 1):
        return
    noun = _last_noun(parse, i)
    if parse.lower[i] in WORDS.time_adjectives and _is_bare_time(parse, head):
        yield LinkArc("DTi", i, head)
    elif _counts(parse, i):
        yield LinkArc(_agreement(parse, i, head), i, head)
    elif parse.lower[i] in WORDS.titles and head > i + 1 and _starts_personal_name(parse, i + 1):
        yield LinkArc("GN", i, noun)
    elif parse.words[i][0].isupper() and is_name(parse, i + 1):
        yield LinkArc("G", i, i + 1)
    elif tag == "NN" and is_name(parse, noun) and is_name(parse, i + 1):
        yield LinkArc("GN", i, noun)
    elif tag in NOUN_TAGS and not _is_hyphen(parse, i - 1):
        joint = conjunction(parse, i)
        yield LinkArc("AN", i if joint is None else joint, noun)
    else:
        yield from _adjective(parse, i)


def apposition(parse: Parse, i: int) -> Iterator[LinkArc]:
    """GN "the physicist Edward Witten", MXs "Smith, a doctor,"."""
    noun = parse.heads[i]
    if named_by(parse, noun) == i:
        yield LinkArc("GN", noun, i)
    elif is_set_off(parse, i):
        yield LinkArc("MX" + number(parse, noun), word_anchor(parse, noun), noun_anchor(parse, i))
