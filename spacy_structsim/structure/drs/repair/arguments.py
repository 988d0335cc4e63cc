"""Subjects, objects and clauses that the parser gave another label."""

from spacy_structsim.lexicon.morphology import lemma_of
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["bare_passive", "clause_of_cleft", "purpose_of_use", "recipient_before_number"]

_TRANSITIVE = word_set("grammar", "verbs that need an object")
_GIVING = word_set("grammar", "verbs of giving")
_USING = word_set("grammar", "verbs of using")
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


def purpose_of_use(parse: Parse, i: int) -> None:
    """In "we use a script to *clean* it", we clean it, and that is the purpose."""
    verb = parse.heads[i]
    if parse.word_before(i) != "to" or parse.child(verb, "dobj") is None:
        return
    if lemma_of(parse.lower[verb], parse.tags[verb]) in _USING:
        parse.deps[i] = "advcl"
