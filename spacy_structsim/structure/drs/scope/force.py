"""How strongly a clause is put: modals, quantifiers, questions and commands."""

from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.structure.drs.scope.operators import (
    MOOD,
    Operators,
    Rule,
)
from spacy_structsim.structure.parse import SUBJECTS

__all__ = ["QUANTIFIERS", "RULES", "add_mood"]

QUANTIFIERS = word_table("grammar", "quantifiers")
_MODALS = word_table("grammar", "modals")
_MODAL_ADVERBS = word_table("grammar", "modal adverbs")
_UNDER_NEGATION = word_set("grammar", "modals under negation")
_ADVERBS = word_table("grammar", "quantifying adverbs")
_QUESTION_WORDS = word_set("grammar", "question words")
_AUXILIARIES = word_set("grammar", "auxiliaries")
_ASKING = _AUXILIARIES - {"do", "have", "had", "may", "will", "must"}  # open nothing but questions


def _modal(found: Operators, i: int) -> None:
    """ "must not go" is necessary(not(go)), but "cannot go" is not(possible(go))."""
    parse = found.parse
    word = parse.lower[i]
    if word in _MODAL_ADVERBS:
        found.add(found.clause_of(i), "modal", _MODAL_ADVERBS[word], i)
    elif parse.tags[i] == "MD" or (word == "need" and parse.deps[i] == "aux"):
        host = parse.heads[i] if parse.deps[i] == "aux" else i
        if host == i and i not in found.draft.elided:
            return
        negator = parse.child(host, "neg")
        position = negator + 0.5 if negator is not None and word in _UNDER_NEGATION else i
        found.add(host, "modal", _MODALS[word], i, position=position)


def _quantifier(found: Operators, i: int) -> None:
    """ "all users can", "some of them left", "everybody came"; not "the most useful"."""
    parse = found.parse
    dep, word = parse.deps[i], parse.lower[i]
    if dep in ("advmod", "preconj", "quantmod") or parse.word_after(i) == "other":
        return
    if parse.word_before(i) in ("at", "how"):
        return
    label = "some" if word == "few" and parse.word_before(i) == "a" else QUANTIFIERS[word]
    found.add(found.clause_of(i), "quantifier", label, i)


def _quantifying_adverb(found: Operators, i: int) -> None:
    """ "always crashes", "only managers approve"; "only if" is left to the conditional."""
    parse = found.parse
    if parse.deps[i] == "amod" and parse.word_before(i) == "the":
        return
    if parse.word_after(i) != "if" and parse.word_before(i) != "not":
        found.add(found.clause_of(i), "quantifier", _ADVERBS[parse.lower[i]], i)


def add_mood(found: Operators, start: int, end: int) -> None:
    """A question ends in "?" or inverts its subject; a command is a bare verb with no subject."""
    parse = found.parse
    if parse.tags[start] in ("DT", "NNP", "PRP") and parse.lower[end - 1] == ".":
        return  # most statements
    root = next(i for i in range(start, end) if parse.heads[i] == i)
    words = [i for i in range(start, end) if parse.tags[i] not in ("_SP", "``", "''", "UH", ",")]
    if not words:
        return
    first, subject = words[0], parse.child(root, *SUBJECTS, "expl")
    asks = parse.lower[first] in _QUESTION_WORDS
    inverted = subject is not None and any(
        i < subject and parse.lower[i] in _AUXILIARIES and (i == first or asks)
        for i in (root, *parse.all_children(root, "aux", "auxpass"))
    )
    helpers = {parse.lower[i] for i in parse.all_children(root, "aux")}
    is_report = subject is None and parse.child(root, "neg") == first + 1 == root - 1  # "can't pay"
    unmarked = parse.tags[words[-1]] != "." and (
        inverted
        or (parse.lower[first] in _ASKING and not is_report)
        or (asks and (parse.heads[first] in (root, subject) or subject is None))
    )
    if "?" in parse.lower[words[-1]] or unmarked:
        label = next((parse.lower[i] for i in words[:3] if parse.lower[i] in _QUESTION_WORDS), "")
        found.add(root, "question", label, first, MOOD)
    elif subject is None and parse.tags[root] == "VB" and helpers <= {"do"}:
        found.add(root, "command", "", root, MOOD)


RULES: dict[str, Rule] = {
    **dict.fromkeys(QUANTIFIERS, _quantifier),
    **dict.fromkeys(_ADVERBS, _quantifying_adverb),
    **dict.fromkeys([*_MODALS, *_MODAL_ADVERBS], _modal),
}
