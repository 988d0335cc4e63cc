"""A claim as the statements that the judge is asked about."""

from typing import NamedTuple

from spacy_structsim.compare.aligned.support.sentence_index import is_short_answer
from spacy_structsim.compare.reading.text import Text
from spacy_structsim.documents.sentence_ends import possible_ends
from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["Hypothesis", "answer_as_statement", "hypotheses_of"]

_AUXILIARIES = word_set("grammar", "auxiliaries")
_QUESTION_WORDS = word_set("grammar", "question words")
_YES, _NO = word_set("support", "yes"), word_set("support", "no")
_DO = ("do", "does", "did")
_JOINED = ("conj", "parataxis")
_ASSERTING_MARKS = ("while", "whereas", "although", "though", "but", "because", "as", "since")
_LONG, _SHORTEST = 20, 4  # tokens: of a sentence that is taken apart, and of a clause


class Hypothesis(NamedTuple):
    """A statement, the claim's tokens that it has, and whether the claim is its denial."""

    text: str
    tokens: tuple[int, ...]
    denied: bool = False


def hypotheses_of(claim: Text, parse: Parse, question: str | None) -> list[Hypothesis]:
    """The whole claim, and then its clauses."""
    text, denied = claim.written(), False
    if question and is_short_answer(claim):
        text, denied = answer_as_statement(question, text)
    return [Hypothesis(text, tuple(range(*claim.bounds)), denied), *_clauses(parse, *claim.bounds)]


def _clauses(parse: Parse, start: int, end: int) -> list[Hypothesis]:
    """The clauses that a long sentence asserts side by side, each with a subject; or else none."""
    root = next((i for i in range(start, end) if parse.heads[i] == i), None)
    if root is None or end - start < _LONG:
        return []
    verbs = [root]
    for verb in verbs:
        verbs += [i for i in parse.children[verb] if _stands_alone(parse, i)]
    clauses: list[Hypothesis] = []
    subject: list[int] = []
    for verb in verbs:
        others = {k for i in parse.children[verb] if i in verbs for k in parse.subtree(i)}
        loose = parse.all_children(verb, "cc", "punct", "mark")
        tokens = sorted(k for k in parse.subtree(verb) if k not in others and k not in loose)
        own = parse.child(verb, *SUBJECTS, "expl")
        if own is None:
            tokens = subject + tokens
        else:
            subject = sorted(parse.subtree(own))
        if len(tokens) >= _SHORTEST and start <= min(tokens) and max(tokens) < end:
            text = " ".join(
                "".join(
                    parse.words[k] + " " * (parse.spaces[k] or k + 1 not in tokens) for k in tokens
                ).split()
            )
            clauses.append(Hypothesis(f"{text.strip(' ,')}.", tuple(tokens)))
    return clauses if len(clauses) > 1 else []


def _stands_alone(parse: Parse, verb: int) -> bool:
    """ "..., and costs fell", "..., while costs fell"; but not "or", "if" or "to cut costs"."""
    if not parse.tags[verb].startswith("VB"):
        return False
    if parse.deps[verb] in _JOINED:
        has_subject = parse.child(verb, *SUBJECTS) is not None
        is_finite = (
            parse.tags[verb] in ("VBD", "VBZ", "VBP")
            or parse.child(verb, "aux", "auxpass") is not None
        )
        joiners = {parse.lower[i] for i in parse.all_children(parse.heads[verb], "cc")}
        return (has_subject or is_finite) and "or" not in joiners
    mark = parse.child(verb, "mark") if parse.deps[verb] == "advcl" else None
    return mark is not None and parse.lower[mark] in _ASSERTING_MARKS


def answer_as_statement(question: str, answer: str) -> tuple[str, bool]:
    """A short answer in its question's words, and whether it denies that statement.

    The judge needs the facts in place more than good grammar.

    >>> answer_as_statement("When did the library open?", "In 1962.")
    ('the library open In 1962.', False)
    >>> answer_as_statement("Who wrote Hamlet?", "Shakespeare")
    ('Shakespeare wrote Hamlet.', False)
    >>> answer_as_statement("Does it open on Sundays?", "No.")
    ('it open on Sundays.', True)
    """
    question = " ".join(question.split())
    words = question[max(possible_ends(question), default=0) :].rstrip("?. ").split()
    lower, said = [word.lower() for word in words], answer.strip(" .!")
    reply = said.lower().partition(",")[0]
    if reply in _YES | _NO:
        return " ".join(_uninverted(words)) + ".", reply in _NO
    asks = next(
        (i for i, word in enumerate(lower) if word.removesuffix("'s") in _QUESTION_WORDS), None
    )
    if asks is None:
        return f"{' '.join(words)}: {said}.", False
    verb = next(
        (i for i in range(asks + 1, min(len(words), asks + 4)) if lower[i] in _AUXILIARIES), None
    )
    if verb is None:
        return " ".join([*words[:asks], said, *words[asks + 1 :]]) + ".", False
    counted = words[asks + 2 : verb] if lower[asks + 1] in ("many", "much") else []
    counted = [word for word in counted if word.lower() not in said.lower()]
    rest = words[verb + 1 :] + words[verb : verb + 1] * (lower[verb] not in _DO)
    return " ".join([*rest, said, *counted]) + ".", False


def _uninverted(words: list[str]) -> list[str]:
    """ "Is the shop open" as "the shop is open"."""
    if not words or words[0].lower() not in _AUXILIARIES:
        return words
    helper, *rest = words
    subject = 2 if rest and rest[0].lower() in word_set("grammar", "definite determiners") else 1
    return rest if helper.lower() in _DO else [*rest[:subject], helper.lower(), *rest[subject:]]
