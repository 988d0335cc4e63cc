"""Whether what is left over is a rewording, which a model may settle.

A judge follows other words, but is blind to a small edit: another tense, a hedge, two words
swapped. Nor may it pass one number, name or code for another, or a new symbol.
"""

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

__all__ = ["is_rewording", "look_alike", "same_ends"]

_CLASSES = word_table("harmless", "contrasts")
_NUMERALS = (CARDINALS | ORDINALS) - {"one", "first"}
_ANYONE = {"person i", "person you", "person they"}
_OF_A_FRAME = ("asks", "person")  # "How do I" is "What should you do to" reworded
_NESTED = ("ccomp", "relcl")
_STEM = 3  # letters
_ALIKE = 0.7  # the share of their letters that two words have in common
_ENDS = 0.15  # what is taken off that if their ends are the same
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
    size = sum(x.sort > Sort.MARK for item in changed for x in (*item.a, *item.b))
    is_free = bool(own) and size + 2 * (len(leftovers) - len(changed)) > _FEW
    if {_contrast(item) for item in changed} - {"", *_OF_A_FRAME * is_free}:
        return False
    if is_free:
        return True
    is_scattered = sum(any(y.sort > Sort.MARK for y in (*x.a, *x.b)) for x in leftovers) > 1
    is_recased = any(x.key != x.word and x.sort == Sort.NAME for x in own)  # it may be a name
    if any(protected) or (is_recased and not is_scattered):
        return False
    if (is_scattered or len(changed) < len(leftovers)) and _is_rebuilt(a, b, leftovers):
        return True
    if mentions_words(a) or not all(x.sort == Sort.CONTENT and is_known(x.word) for x in own):
        return False
    if ours and theirs and not is_scattered:
        return not look_alike(*("".join(x.word for x in side) for side in (ours, theirs)))
    return bool(own) and is_scattered


def look_alike(first: str, second: str) -> bool:
    """A model reads words in pieces, and so takes "proscribe" for "prescribe"."""
    return SequenceMatcher(None, first, second).ratio() >= _ALIKE - _ENDS * same_ends(first, second)


def same_ends(first: str, second: str) -> bool:
    """Whether two words differ only inside, as "hydroxyzine" and "hydralazine" do."""
    return first[:2] == second[:2] and first[-2:] == second[-2:]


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


def _contrast(item: Leftover) -> str:
    """What it contrasts in, if it is "was" for "is", "their" for "my" or "oldest" for "old"."""
    if len(item.a) != 1 or len(item.b) != 1:
        return ""
    (x,), (y,) = item.a, item.b
    if not lemmas_of(x.word).isdisjoint(lemmas_of(y.word)) and {x.tag, y.tag} & {"JJR", "JJS"}:
        return "degree"
    ours, theirs = (_CLASSES.get(token.word, " ").rpartition(" ") for token in (x, y))
    return ours[0] if ours[0] == theirs[0] and ours != theirs else ""


def _is_rebuilt(a: Tokens, b: Tokens, leftovers: Sequence[Leftover]) -> bool:
    """Whether the same words are in another construction, and keep their grammar and their steps.

    "A joke about cats" is "a cat joke" rebuilt. "Milk chocolate" is only "chocolate milk" turned.
    """
    if not _agree(a, b) or _in_order(a, b) != _in_order(b, a):
        return False
    is_swap = len(a.items) == len(b.items) and sum(map(str.__ne__, a.keys, b.keys)) <= 2
    if is_swap and sorted(a.keys) == sorted(b.keys):
        return False
    if not any(item.moved for item in leftovers):  # a plural is no other construction
        return not any(_is_recounted(x, b) for item in leftovers for x in item.a)
    is_nested = a.labelled(*_NESTED) or b.labelled(*_NESTED)  # a phrase may have left its clause
    return not is_nested or len(leftovers) > 1


def _is_recounted(noun: Token, other: Tokens) -> bool:
    twins = (x for x in other.items if not lemmas_of(x.word).isdisjoint(lemmas_of(noun.word)))
    return noun.sort == Sort.CONTENT and any(
        (noun.word[-1] == "s") != (x.word[-1] == "s") and "NN" in (noun.tag, x.tag) for x in twins
    )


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
    """The shared verbs of joined clauses, the shared figures, and what has scope, in order.

    A word with scope comes with the start of the next content word: "only managers", "only view".
    """
    theirs, heads = set(other.keys), side.text.token_heads
    joined = {k for i in side.labelled("conj") for k in (i, heads[i])}
    joined |= set(side.labelled("ROOT")) if side.keys.count(".") > 1 else set()
    shared = [token for token in side.items if token.key in theirs]
    return [
        [x.key for x in shared if x.start in joined and x.tag[:2] == "VB"],
        [x.key for x in shared if x.sort == Sort.NUMBER and x.word.isdigit() and len(x.word) < 4],
        [x.key for x in shared if x.word in _NUMERALS or is_scoped([x])],
        [_next_content(side, x) for x in shared if is_scoped([x]) or x.word == "then"],
    ]


def _next_content(side: Tokens, token: Token) -> str:
    later = (x for x in side.items if x.start > token.start and x.sort > Sort.FUNCTION)
    return next((x.word[:_STEM] for x in later), "")
