"""Links of verbs and prepositions. A rule takes a token, and yields the links for its arc."""

from collections.abc import Iterator

from spacy_structsim.structure.links.anchors import (
    NOUN_TAGS,
    WORDS,
    finite_verb,
    is_name,
    is_set_off,
    is_year,
    left_edge,
    noun_anchor,
    number,
    verb_anchor,
    word_anchor,
)
from spacy_structsim.structure.links.model import WALL, LinkArc
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = [
    "dative",
    "existential",
    "participle",
    "preposition",
    "prepositional_object",
    "relative_clause",
    "subject",
    "verb_object",
]

_TENSED = ("VBD", "VBZ", "VBP", "MD", "VBN")
_QUESTION_TAGS = ("WP", "WDT", "WP$")


def _is_relative_pronoun(parse: Parse, i: int, verb: int) -> bool:
    return parse.deps[verb] == "relcl" and parse.lower[i] in WORDS.relative_pronouns


def _is_questioned(parse: Parse, i: int) -> bool:
    return parse.tags[i] in _QUESTION_TAGS or parse.tags[left_edge(parse, i)] in _QUESTION_TAGS


def _is_quoted_first(parse: Parse, clause: int) -> bool:
    """Whether the clause comes before its verb of saying: "It rains, he said"."""
    return parse.deps[clause] == "ccomp" and clause < parse.heads[clause]


def _opening(parse: Parse, verb: int, word: int) -> Iterator[LinkArc]:
    """Wd from the wall to the first main clause's subject; Wdc from an "and" before it."""
    if any(_is_quoted_first(parse, child) for child in parse.children[verb]):
        return
    while _is_quoted_first(parse, verb):
        verb = parse.heads[verb]
    if parse.heads[verb] == verb:
        first = left_edge(parse, verb)
        yield (
            LinkArc("Wdc", first, word) if parse.deps[first] == "cc" else LinkArc("Wd", WALL, word)
        )
    elif parse.deps[verb] == "conj" and (joint := parse.child(parse.heads[verb], "cc")) is not None:
        yield LinkArc("Wdc", joint, word)


def _subject_word(parse: Parse, i: int) -> int:
    """A clause stands as subject by its pronoun, if it has one: "whatever you do is fine"."""
    if parse.deps[i].startswith("csubj") and _is_questioned(parse, i):
        return left_edge(parse, i)
    return noun_anchor(parse, i)


def subject(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Ss "she sings", Sp "monkeys ate", Ss*w "who is there", SIp "do you want"; and Wd."""
    verb = parse.heads[i]
    finite, noun = finite_verb(parse, verb), _subject_word(parse, i)
    if finite < i:
        yield LinkArc("SI" + number(parse, noun), finite, noun)
    elif _is_relative_pronoun(parse, i, verb):
        if is_set_off(parse, verb):
            yield LinkArc("Ss*w", i, verb_anchor(parse, verb))
        else:
            yield LinkArc("RS", i, verb_anchor(parse, verb))
    elif parse.tags[finite] not in _TENSED and parse.heads[verb] != verb:
        yield from _raised_subject(parse, noun, verb)
    elif parse.tags[i] == "WP" and parse.lower[i] not in WORDS.free_relatives:
        yield LinkArc("Ss*w", i, verb_anchor(parse, verb))
    else:
        yield LinkArc("S" + _agreement(parse, noun, finite), noun, verb_anchor(parse, verb))
        yield from _opening(parse, verb, noun)


def _raised_subject(parse: Parse, noun: int, verb: int) -> Iterator[LinkArc]:
    """With no tensed verb, a subject is an object: Os "asked him to go", Js "for him to go"."""
    marker = parse.child(verb, "mark")
    if marker is not None:
        yield LinkArc("J" + number(parse, noun), marker, noun)
    elif parse.deps[verb] in ("ccomp", "pcomp"):
        kind = "O" if parse.deps[verb] == "ccomp" else "J"
        yield LinkArc(kind + number(parse, noun), parse.heads[verb], noun)


def _agreement(parse: Parse, noun: int, finite: int) -> str:
    if parse.tags[finite] == "VBZ" or parse.lower[finite] == "was":
        return "s"
    if parse.tags[finite] == "VBP" or parse.lower[finite] == "were":
        return "p"
    return number(parse, noun)


def existential(parse: Parse, i: int) -> Iterator[LinkArc]:
    """SFp and Wd "there are cats"."""
    verb = parse.heads[i]
    finite = finite_verb(parse, verb)
    if i < finite:
        yield LinkArc("SF" + _agreement(parse, i, finite), i, finite)
        yield from _opening(parse, verb, i)


def verb_object(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Os "saw him"; when fronted, Bsw "what did you eat" and Bsd "whatever you do"."""
    verb = parse.heads[i]
    if i < verb:
        if parse.lower[i] in WORDS.free_relatives:
            yield LinkArc("Bsd", i, verb)
        elif _is_questioned(parse, i) and not _is_relative_pronoun(parse, i, verb):
            if parse.lemmas[verb] == "be" and parse.heads[verb] == verb:
                yield LinkArc("Ss*w", i, finite_verb(parse, verb))
            else:
                subtype = "sw" if parse.tags[i] in _QUESTION_TAGS else number(parse, i) + "*w"
                yield LinkArc("B" + subtype, i, verb)
    elif parse.tags[i] not in ("IN", "TO", "JJ", "VBN") or parse.deps[i] == "dobj":
        noun = noun_anchor(parse, i)
        yield LinkArc("O" + number(parse, noun), verb, noun)


def _joins_names(parse: Parse, i: int) -> bool:
    """Whether a preposition is inside a name: "the Bank of England"."""
    name = parse.child(i, "pobj")
    return (
        parse.lower[i] in WORDS.name_prepositions
        and name is not None
        and parse.heads[i] == i - 1
        and is_name(parse, i - 1)
        and is_name(parse, name)
        and left_edge(parse, name) == i + 1
        and is_name(parse, i + 1)
    )


def _is_noun(parse: Parse, i: int) -> bool:
    return i >= 0 and (parse.tags[i] in NOUN_TAGS or parse.tags[i] == "CD")


def _phrase_ending_at(parse: Parse, noun: int) -> int:
    """What follows "cats and dogs" modifies both, by their "and"."""
    joint = parse.child(parse.heads[noun], "cc") if parse.deps[noun] == "conj" else None
    return word_anchor(parse, noun) if joint is None else joint


def preposition(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Mp "a cat in a hat", MG "the Bank of England", MVp "sat on it".

    After a verb's object, Link Grammar links a preposition to both, as in "saw a cat in a hat".
    "Of" gets Mp as in the paper's example, though Link Grammar 5.12 more often calls it Mf.
    """
    head = parse.heads[i]
    if head > i:
        return
    if _joins_names(parse, i):
        yield LinkArc("MG", head, i)
        return
    if parse.tags[head].startswith("VB"):
        yield LinkArc("MVp", head, i)
    if parse.lower[i] in WORDS.adverbial_prepositions or parse.tags[i] == "VBG":
        return
    if _is_noun(parse, i - 1) and (head == i - 1 or parse.deps[i - 1] != "npadvmod"):
        yield LinkArc("Mp", _phrase_ending_at(parse, i - 1), i)
    elif _is_noun(parse, head) and not is_set_off(parse, i):
        yield LinkArc("Mp", word_anchor(parse, head), i)


def dative(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Os "gave him a book"; the "to" of "gave a book to him" is a preposition like any other."""
    return (preposition if parse.tags[i] in ("IN", "TO") else verb_object)(parse, i)


def prepositional_object(parse: Parse, i: int) -> Iterator[LinkArc]:
    """Js "in a hat", JG "the Bank of England", Us "per hour", ON "on May 5", IN "in 1999"."""
    head = parse.heads[i]
    if i < head:
        return
    noun = noun_anchor(parse, i)
    if _joins_names(parse, head):
        yield LinkArc("JG", head, i)
    elif parse.lower[head] == "per":
        yield LinkArc("Us", head, i)
    elif parse.lower[head] == "on" and parse.lower[i] in WORDS.months:
        yield LinkArc("ON", head, i)
    elif (
        parse.lower[head] == "in"
        and i == head + 1
        and (parse.lower[i] in WORDS.months or is_year(parse, i))
    ):
        yield LinkArc("IN", head, i)
    elif parse.tags[head] == "VBG":
        yield LinkArc("O" + number(parse, noun), head, noun)
    else:
        yield LinkArc("J" + number(parse, noun), head, noun)


def relative_clause(parse: Parse, verb: int) -> Iterator[LinkArc]:
    """R and Bs "a son who lives here", MXsr "the teacher, who left,", WN "the day when I left"."""
    noun, first = word_anchor(parse, parse.heads[verb]), left_edge(parse, verb)
    if parse.deps[first] == "punct":
        first += 1
    count = number(parse, noun)
    own_subject = parse.child(verb, *SUBJECTS)
    if own_subject is None:
        return
    if parse.lower[first] == "when":
        yield LinkArc("WN", noun, first)
    elif is_set_off(parse, verb) and parse.tags[first] != "WRB":
        yield LinkArc(f"MX{count}r", noun, first)
    elif parse.lower[first] in WORDS.relative_pronouns:
        yield LinkArc("R", noun, first)
        yield LinkArc("B" + count, noun, verb_anchor(parse, verb) if first == own_subject else verb)
    elif parse.tags[first] not in ("WRB", "IN", "WP$"):
        yield LinkArc("Rn", noun, noun_anchor(parse, own_subject))
        yield LinkArc("B" + count, noun, verb)


def participle(parse: Parse, verb: int) -> Iterator[LinkArc]:
    """Mv "a cake baked today", Mg "a man running", MXsp "the cake, baked today,"."""
    noun = parse.heads[verb]
    if parse.tags[verb] in ("VBN", "VBG") and finite_verb(parse, verb) == verb:
        if is_set_off(parse, verb):
            yield LinkArc(f"MX{number(parse, noun)}p", word_anchor(parse, noun), verb)
        else:
            yield LinkArc(
                "Mv" if parse.tags[verb] == "VBN" else "Mg", word_anchor(parse, noun), verb
            )
