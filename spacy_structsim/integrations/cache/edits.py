"""Where two requests differ so little that the difference must be meant.

    Wake me |at| 7.      What is |in| a cell?      Write a |short| poem.
    Wake me |by| 7.      What is || a cell?        Write a || poem.

A method weighs a small word as a small part of the meaning, but the answer turns on it. So a small
edit passes only if it is courtesy, or if the rules know its two words for synonyms.
"""

from spacy.tokens import Span, Token

from spacy_structsim.lexicon.wordlists import word_set
from spacy_structsim.quoting import quoted

__all__ = ["edit_reason"]

_IDLE = word_set("prompts", "idle")
_FRAMES = "openers", "closers", "requests", "please", "asking"
_COURTESY = {word for name in _FRAMES for x in word_set("courtesy", name) for word in x.split()}
_POLITE = word_set("prompts", "asking") - {"how"} | word_set("courtesy", "please")
_MENTIONING = word_set("prompts", "mentioning")
_QUESTION_WORDS = word_set("grammar", "question words")
_LINKS = {"ADP", "PART", "SCONJ", "CCONJ"}


def edit_reason(a: Span, b: Span, is_proven: bool) -> str | None:
    """The edit, if it is one word, the order of two, or a phrase that only one request has.

    `is_proven` says that the rules call the pair the same, and not only a model.
    """
    x, y = ([token for token in text if _counts(token)] for text in (a, b))
    for end in (0, -1):
        while x and y and _key(x[end]) == _key(y[end]):
            del x[end], y[end]
    if not _is_small(x, y) or (is_proven and _is_harmless(x, y)):
        return None
    return f"small edit: {_quoted(x)} vs {_quoted(y)}"


def _counts(token: Token) -> bool:
    return not (token.is_punct or token.is_space or token.norm_ in _IDLE)


def _key(token: Token) -> tuple[str, bool]:
    """An auxiliary keeps its tense, and loses its contraction."""
    return token.lemma_.lower(), token.pos_ == "AUX" and "Tense=Past" in token.morph


def _is_small(x: list[Token], y: list[Token]) -> bool:
    """A preposition comes and goes with the word beside it."""
    if not (x and y):
        return bool(x or y)
    is_swap = len(x) == 2 and [_key(token) for token in x] == [_key(token) for token in y[::-1]]
    p, q = (sum(token.pos_ != "ADP" for token in side) for side in (x, y))
    return is_swap or p == q <= 1


def _is_harmless(x: list[Token], y: list[Token]) -> bool:
    """Such as "how do I" for "how to"; "I would like to know" in front; "enable" for "turn on"."""
    both = x + y
    if all(
        token.norm_ in _POLITE or (token.norm_ == "to" and _follows_how(token)) for token in both
    ):
        return True
    side = x or y
    before, after = side[0].doc[: side[0].i], side[0].doc[side[-1].i + 1 :]
    if not (x and y):
        is_inner = any(map(_counts, before)) and any(map(_counts, after))
        return not is_inner and all(token.norm_ in _COURTESY for token in side)
    if any(token.lemma_.lower() in _MENTIONING for token in (*before, *after)):
        return False
    words = [z for z in both if not (z.pos_ == "ADP" and z.head.pos_ == "VERB" and z.head in both)]
    return len(words) == 2 and not any(map(_shapes_the_question, words))


def _shapes_the_question(token: Token) -> bool:
    """A word that links, or that says what is asked for: "why", "how far"."""
    is_degree = _follows_how(token) and token.pos_ in ("ADJ", "ADV")
    return token.pos_ in _LINKS or token.norm_ in _QUESTION_WORDS or is_degree


def _follows_how(token: Token) -> bool:
    return token.i > 0 and token.nbor(-1).norm_ == "how"


def _quoted(tokens: list[Token]) -> str:
    return quoted(tokens[0].doc[tokens[0].i : tokens[-1].i + 1] if tokens else None)
