"""Subjects, objects and predicates that the parser gave another label."""

from spacy_structsim.lexicon.morphology import lemma_of, verb_share
from spacy_structsim.lexicon.quantities.dates import MONTHS
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = [
    "bare_passive",
    "clause_of_cleft",
    "named_object",
    "noun_as_auxiliary",
    "purpose_of_use",
    "questioned_adjective",
    "recipient_before_number",
    "second_object",
    "second_subject",
    "standard_of_comparison",
]

_AUXILIARIES = word_set("grammar", "auxiliaries")
_TIMES = word_set("grammar", "time nouns").union(MONTHS)
_TRANSITIVE = word_set("grammar", "verbs that need an object")
_GIVING = word_set("grammar", "verbs of giving")
_USING = word_set("grammar", "verbs of using")
_ONLY_VERB = 0.9  # the share of a word's uses
_COMPLEMENTS = ("dobj", "dative", "attr", "acomp", "oprd", "ccomp", "xcomp")


def bare_passive(parse: Parse, i: int) -> None:
    """Headlines and tickets drop the "was": "*Woman* charged with fraud", "*order* not sent"."""
    verb = parse.heads[i]
    if verb < i or parse.deps[verb] != "ROOT" or parse.tags[verb] not in ("VBD", "VBN"):
        return
    if parse.child(verb, "aux", "auxpass", "prt", *_COMPLEMENTS, "conj") is not None:
        return
    is_sentence = any(parse.lower[j] == "." for j in parse.children[verb])
    needs_article = parse.tags[i] == "NN" or (parse.tags[i] != "PRP" and not is_sentence)
    is_bare = needs_article and parse.child(i, "det") is None
    needs_object = lemma_of(parse.lower[verb], "VBN") in _TRANSITIVE
    if parse.word_before(verb) == "not" or (is_bare and needs_object):
        parse.deps[i], parse.tags[verb] = "nsubjpass", "VBN"


def noun_as_auxiliary(parse: Parse, i: int) -> None:
    """The first word of "*refund* not received" is its subject."""
    verb, word = parse.heads[i], parse.lower[i]
    if parse.tags[i] != "VB" or parse.tags[verb] not in ("VBN", "VBG"):
        return
    is_noun = (
        word not in _AUXILIARIES
        and load_wordnet().senses(word, "n")
        and verb_share(word) < _ONLY_VERB
    )
    if is_noun and parse.children[verb][0] == i and parse.child(verb, *SUBJECTS) is None:
        parse.deps[i], parse.tags[i] = "nsubj", "NN"
        bare_passive(parse, i)


def named_object(parse: Parse, i: int) -> None:
    """In "Storm hits *Florida*" the name is an object; in "Storm hits Monday" it is not."""
    verb = parse.heads[i]
    if (
        parse.tags[i] != "NNP"
        or parse.lower[i].rstrip(".") in _TIMES
        or parse.tags[verb][:2] != "VB"
    ):
        return
    between = range(verb + 1, i)
    follows = verb < i and all(parse.deps[j] == "compound" for j in between)
    if follows and parse.child(verb, "auxpass", "ccomp") is None:
        parse.deps[i] = "dobj"


def second_object(parse: Parse, i: int) -> None:
    """In "email John the *report*", with no comma, the report is not John."""
    first = parse.heads[i]
    if parse.deps[first] != "dobj" or parse.tags[first] not in ("NNP", "PRP"):
        return
    if parse.tags[i] in ("NN", "NNS") and parse.child(i, "det", "poss") == first + 1:
        parse.deps[first] = "dative"
        parse.attach(i, parse.heads[first], "dobj")


def second_subject(parse: Parse, i: int) -> None:
    """In "the parrot frightens the *child*", what follows the verb is its object."""
    verb = parse.heads[i]
    if verb > i or parse.tags[verb][:2] != "VB" or parse.lower[verb] in _AUXILIARIES:
        return
    first = parse.child(verb, "nsubj")
    if first is not None and first < verb and parse.child(verb, *_COMPLEMENTS) is None:
        parse.deps[i] = "dobj"


def recipient_before_number(parse: Parse, i: int) -> None:
    """In "gave *Maria* 25 laptops", the number counts the laptops, and Maria gets them."""
    noun, number = parse.heads[i], i + 1
    verb = parse.heads[noun]
    if parse.deps[noun] != "dobj" or not verb < i < noun - 1 or parse.tags[noun] != "NNS":
        return
    if (parse.tags[i], parse.tags[number]) != ("NNP", "CD") or parse.child(verb, "dative"):
        return
    is_next = all(parse.heads[j] == i for j in range(verb + 1, i))
    has_goal = any(parse.lower[j] == "to" for j in parse.children[verb])
    if is_next and not has_goal and lemma_of(parse.lower[verb], parse.tags[verb]) in _GIVING:
        parse.attach(number, noun, "nummod")
        parse.attach(i, verb, "dative")


def clause_of_cleft(parse: Parse, i: int) -> None:
    """In "it was Ann who *sent* it", the clause is about Ann."""
    copula = parse.heads[i]
    subject, focus = parse.child(copula, "nsubj"), parse.child(copula, "attr")
    if subject is None or focus is None or parse.lower[subject] != "it" or not focus < i:
        return
    pronoun = parse.child(i, *SUBJECTS)
    if pronoun is not None and parse.lower[pronoun] in ("who", "that", "which"):
        parse.attach(i, focus, "relcl")


def questioned_adjective(parse: Parse, i: int) -> None:
    """ "Is the store *open*" asks whether it is open, and not about an open store."""
    noun = parse.heads[i]
    copula = parse.heads[noun]
    if (
        copula < noun < i
        and parse.deps[noun] == "nsubj"
        and lemma_of(parse.lower[copula], parse.tags[copula]) == "be"
        and parse.child(copula, "expl", *_COMPLEMENTS) is None
    ):
        parse.attach(i, copula, "acomp")


def purpose_of_use(parse: Parse, i: int) -> None:
    """In "we use a script to *clean* it", we clean it, and that is the purpose."""
    verb = parse.heads[i]
    if parse.word_before(i) != "to" or parse.child(verb, "dobj") is None:
        return
    if lemma_of(parse.lower[verb], parse.tags[verb]) in _USING:
        parse.deps[i] = "advcl"


def standard_of_comparison(parse: Parse, i: int) -> None:
    """ "faster *than* Bo does" is "faster than Bo"."""
    helper = parse.heads[i]
    subject = parse.child(helper, "nsubj")
    if parse.deps[i] != "mark" or subject is None or parse.lower[helper] not in _AUXILIARIES:
        return
    if parse.deps[helper] == "advcl" and parse.children[helper] == [i, subject]:
        parse.attach(i, parse.heads[helper], "prep")
        parse.attach(subject, i, "pobj")
        parse.attach(helper, subject, "aux")
