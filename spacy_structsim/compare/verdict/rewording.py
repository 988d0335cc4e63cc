"""Whether what is left over is a rewording, which a model may settle.

A judge follows other words, but is blind to a small edit: another tense, a hedge, two words
swapped. Nor may it pass one number, name or code for another, or a new symbol.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from spacy_structsim.compare.reading.relations import formed_opposites
from spacy_structsim.compare.verdict.leftovers import Leftover
from spacy_structsim.compare.verdict.mentions import mentions_words
from spacy_structsim.compare.verdict.proposals import is_scoped
from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens, lemmas_of
from spacy_structsim.lexicon.quantities.numbers import CARDINALS, ORDINALS
from spacy_structsim.lexicon.spelling import is_known
from spacy_structsim.lexicon.wordlists import word_table

__all__ = ["is_rewording"]

_CLASSES = word_table("harmless", "contrasts")
_NUMERALS = (CARDINALS | ORDINALS) - {"one", "first"}
_ANYONE = {"person i", "person you", "person they"}
_NESTED = ("ccomp", "relcl")
_ALIKE = 0.7  # the share of their letters that two words have in common
_FEW = 4  # words that are left over in both texts together, up to which an edit is small


def is_rewording(a: Tokens, b: Tokens, leftovers: Sequence[Leftover]) -> bool:
    """Whether the texts have other words or another build, and no change that a judge overlooks."""
    changed = [item for item in leftovers if not item.moved]
    ours = _own_words((x for item in changed for x in item.a), b)
    theirs = _own_words((y for item in changed for y in item.b), a)
    own = {*ours, *theirs}
    protected = [
        {x.sort for x in words if _is_protected(side, x, other)}
        for side, words, other in ((a, ours, b), (b, theirs, a))
    ]
    if protected[0] & protected[1] or any(x.is_quoted or x.sort == Sort.SYMBOL for x in own):
        return False
    if not {x.word for x in own}.isdisjoint(y for x in own for y in formed_opposites(x.word)):
        return False
    if any(map(_is_contrast, changed)):
        return False
    size = sum(x.sort > Sort.MARK for item in changed for x in (*item.a, *item.b))
    if own and size + 2 * (len(leftovers) - len(changed)) > _FEW:
        return True
    if any(protected) or any(x.key != x.word and x.sort == Sort.NAME for x in own):
        return False  # its case alone may make it a name
    if _is_rebuilt(a, b, leftovers, own):
        return True
    if mentions_words(a) or not all(x.sort == Sort.CONTENT and is_known(x.word) for x in own):
        return False
    is_scattered = sum(any(y.sort > Sort.MARK for y in (*x.a, *x.b)) for x in leftovers) > 1
    if ours and theirs and not is_scattered:
        return not _look_alike(*("".join(x.word for x in side) for side in (ours, theirs)))
    return bool(own) and is_scattered


def _look_alike(first: str, second: str) -> bool:
    """A model reads words in pieces, and so takes "proscribe" for "prescribe"."""
    return SequenceMatcher(None, first, second).ratio() >= _ALIKE


def _own_words(tokens: Iterable[Token], other: Tokens) -> list[Token]:
    """The content words and protected tokens that the other text has in no form."""
    keys = set(other.keys)
    lemmas = {lemma for token in other.items for lemma in lemmas_of(token.word)}
    return [
        token
        for token in tokens
        if token.sort > Sort.FUNCTION
        and token.key not in keys
        and (token.sort > Sort.CONTENT or lemmas.isdisjoint(lemmas_of(token.word)))
    ]


def _is_protected(side: Tokens, token: Token, other: Tokens) -> bool:
    """Not so a unit without its figure, nor a common word that may have its capital by chance."""
    if token.sort == Sort.NAME:
        is_marked = not (token.is_initial or side.habit) or not is_known(token.word)
        return is_marked and token.word not in other.words
    if token.sort == Sort.NUMBER:
        return not token.word.isalpha() or token.word in _NUMERALS
    return token.sort > Sort.NUMBER


def _is_contrast(item: Leftover) -> bool:
    """ "Was" for "is", "their" for "my" or "oldest" for "old", whatever else is reworded."""
    if len(item.a) != 1 or len(item.b) != 1:
        return False
    (x,), (y,) = item.a, item.b
    if not lemmas_of(x.word).isdisjoint(lemmas_of(y.word)) and {x.tag, y.tag} & {"JJR", "JJS"}:
        return True
    classes = [_CLASSES.get(token.word, " ").rpartition(" ") for token in (x, y)]
    return bool(classes[0][0]) and classes[0][0] == classes[1][0] and classes[0] != classes[1]


def _is_rebuilt(a: Tokens, b: Tokens, leftovers: Sequence[Leftover], own: set[Token]) -> bool:
    """Whether the same words are in another construction, and keep their grammar and their steps.

    "A joke about cats" is "a cat joke" rebuilt. "Milk chocolate" is only "chocolate milk" turned.
    """
    moves = [item for item in leftovers if item.moved]
    ours, theirs = Counter(a.keys), Counter(b.keys)
    added = {key for key in (ours - theirs) + (theirs - ours) if key[0].isalpha() or key == "'s"}
    forms = any(  # a plural is no other construction
        x.sort == Sort.CONTENT and not theirs[x.key] and not _is_recounted(x, b)
        for item in leftovers
        for x in item.a
    )
    if not (moves or (forms and len(added) > 3 and not own)):
        return False
    if not _agree(a, b) or _in_order(a, b) != _in_order(b, a):
        return False
    if len(a.items) == len(b.items) and sum(map(str.__ne__, a.keys, b.keys)) <= 2:
        return False
    is_nested = a.labelled(*_NESTED) or b.labelled(*_NESTED)  # a phrase may have left its clause
    return bool(added - {"a", "the"}) or (all(len(item.a) > 1 for item in moves) and not is_nested)


def _is_recounted(noun: Token, other: Tokens) -> bool:
    twins = (x for x in other.items if not lemmas_of(x.word).isdisjoint(lemmas_of(noun.word)))
    return any("s" in (noun.word[-1], x.word[-1]) and "NN" in (noun.tag, x.tag) for x in twins)


def _agree(a: Tokens, b: Tokens) -> bool:
    """Whether the function words say the same. A question in the passive may lack its doer."""
    ours, theirs = _grammar(a), _grammar(b)
    fewer, side = min((ours, a), (theirs, b), key=lambda x: len(x[0]))
    is_passive = "?" in fewer and side.labelled("auxpass")
    return ours == theirs or bool(
        is_passive and len(ours ^ theirs) == 1 and ours ^ theirs <= _ANYONE
    )


def _grammar(side: Tokens) -> set[str]:
    """What the function words say: the kind of question, tense, force, person and degree."""
    found = {_CLASSES.get(token.word, "") for token in side.items} - {"", "tense present"}
    found |= {"asks what" for token in side.items[:1] if token.word == "which"}
    found |= {"tense past" for token in side.items if token.tag == "VBD"}
    found |= {token.tag for token in side.items if token.tag in ("JJR", "JJS")}
    return found | {side.items[-1].key}


def _in_order(side: Tokens, other: Tokens) -> list[list[str]]:
    """The shared verbs of joined clauses, the shared figures, and what has scope, in order."""
    theirs, heads = set(other.keys), side.text.token_heads
    joined = {k for i in side.labelled("conj") for k in (i, heads[i])}
    joined |= set(side.labelled("ROOT")) if side.keys.count(".") > 1 else set()
    shared = [token for token in side.items if token.key in theirs]
    return [
        [x.key for x in shared if x.start in joined and x.tag[:2] == "VB"],
        [x.key for x in shared if x.sort == Sort.NUMBER and x.word.isdigit() and len(x.word) < 4],
        [x.key for x in shared if x.word in _NUMERALS or is_scoped([x])],
    ]
