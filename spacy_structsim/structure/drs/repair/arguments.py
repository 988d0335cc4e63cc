"""Subjects, objects and clauses that the parser gave another label."""

from spacy_structsim.lexicon.morphology import lemma_of, noun_class
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = [
    "bare_passive",
    "clause_of_cleft",
    "lost_subject",
    "name_given",
    "progressive",
    "purpose_of_use",
    "recipient_before_number",
    "second_object",
]

_TRANSITIVE = word_set("grammar", "verbs that need an object")
_GIVING = word_set("grammar", "verbs of giving")
_USING = word_set("grammar", "verbs of using")
_NAMING = word_set("grammar", "verbs of naming")
_TIME_NOUNS = word_set("grammar", "time nouns")
_NO_SUBJECT = ("npadvmod", "advmod", "compound", "nmod", "amod", "intj", "dep")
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


def lost_subject(parse: Parse, verb: int) -> None:
    """In "*Tom* cooked dinner", a finite verb needs a subject, whatever the noun's label is."""
    children = parse.children[verb]
    if not children or parse.deps[children[0]] not in _NO_SUBJECT:
        return
    noun, helper = children[0], parse.child(verb, "aux", "auxpass")
    first = verb if helper is None else helper
    if noun != first - 1 or parse.tags[first] not in ("VBZ", "VBD", "VBP", "MD"):
        return
    if parse.tags[noun][:2] != "NN" or parse.child(verb, *SUBJECTS, "expl") is not None:
        return
    word = parse.lower[noun]
    if parse.tags[first] == "VBP" and not parse.tags[noun].endswith("S"):
        return
    if word not in _TIME_NOUNS and (parse.tags[noun] == "NNP" or noun_class(word) != "time"):
        parse.deps[noun] = "nsubj" if parse.child(verb, "auxpass") is None else "nsubjpass"


def progressive(parse: Parse, i: int) -> None:
    """In "Tom is *dieting*" and "it is *snowing*", the last word is the verb, and no quality."""
    word, copula = parse.lower[i], parse.heads[i]
    if not word.endswith("ing") or copula != i - 1 or parse.deps[copula] != "ROOT":
        return
    wordnet, subject = load_wordnet(), parse.child(copula, "nsubj")
    if lemma_of(parse.lower[copula], "VBZ") != "be" or subject is None:
        return
    if any(
        parse.deps[j] not in ("punct", "prep") or parse.lower[j] == "of" for j in parse.children[i]
    ):
        return
    if wordnet.senses(word, "a") or not wordnet.senses(lemma_of(word, "VBG"), "v"):
        return
    who = parse.lower[subject]
    is_person = parse.tags[subject] in ("NNP", "PRP") or who.endswith(("one", "body"))
    if lemma_of(word, "VBG") == word or (parse.tags[i] == "NN" and (who == "it" or not is_person)):
        return  # "my hobby is fishing", "it is evening"
    parse.attach(i, i, "ROOT")
    for child in parse.children[copula]:
        parse.attach(child, i, parse.deps[child])
    parse.attach(copula, i, "aux")
    parse.tags[i] = "VBG"


def second_object(parse: Parse, i: int) -> None:
    """In "threw Mary *the ball*", the ball is no other name for Mary, and no time or place."""
    head = parse.heads[i]
    verb = parse.heads[head] if parse.deps[i] == "appos" else head
    article = parse.child(i, "det", "poss")
    if article is None or article < 2 or parse.heads[article - 1] != verb or verb >= article - 1:
        return
    first = article - 1
    if parse.deps[first] not in ("dative", "dobj") or parse.lower[i] in _TIME_NOUNS:
        return
    if parse.tags[first] == "IN" or noun_class(parse.lower[i]) == "time":
        return
    gives = lemma_of(parse.lower[verb], parse.tags[verb]) in _GIVING
    if (gives or parse.deps[first] == "dative") and parse.all_children(verb, "dobj") in (
        [],
        [first],
    ):
        parse.deps[first] = "dative"
        parse.attach(i, verb, "dobj")


def name_given(parse: Parse, i: int) -> None:
    """In "named her dog *Rex*" and "elected him *mayor*", the object becomes the last word."""
    verb, before = parse.heads[i], i - 1
    if before <= verb or (lemma := lemma_of(parse.lower[verb], parse.tags[verb])) not in _NAMING:
        return
    if parse.child(verb, "oprd", "xcomp") is not None or parse.word_after(i) == "as":
        return
    if parse.lower[i] in _TIME_NOUNS:  # "call your doctor Monday"
        return
    if earlier := [j for j in parse.all_children(verb, "dobj", "dative") if verb < j < i]:
        if lemma != "call" or parse.child(i, "det") is None:  # "call me a taxi"
            parse.deps[earlier[0]], parse.deps[i] = "dobj", "oprd"
    elif parse.heads[before] == i and _is_named(parse, before, i, lemma):
        for j in parse.children[i]:
            if j < before:
                parse.attach(j, before, parse.deps[j])
        parse.attach(before, verb, "dobj")
        parse.deps[i] = "oprd"


def _is_named(parse: Parse, first: int, second: int, verb: str) -> bool:
    """Whether one phrase is two: "*her* Cathy", "his *dog* Rex", "*James* chairman"."""
    tags = parse.tags[first], parse.tags[second]
    if tags[0] == "PRP" or (parse.lower[first] == "her" and tags[1] == "NNP"):
        return True
    if tags == ("NN", "NNP"):
        return parse.child(second, "poss") is not None
    is_office = tags == ("NNP", "NN") and noun_class(parse.lower[second]) == "person"
    return is_office and verb != "call" and parse.child(second, "det", "poss") is None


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
