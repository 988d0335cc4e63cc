"""One text typed in two ways. The tokens decide this, since a typo or capitals upset the parse."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from spacy_structsim.compare.reading.text import Text, spelt_out
from spacy_structsim.lexicon.spelling import abbreviates, is_known, is_typo
from spacy_structsim.lexicon.wordlists import word_groups, word_set, word_table

__all__ = ["is_retyped"]

_SILENT = word_set("meaning", "silent tokens")
_SHORTENED = word_table("meaning", "abbreviations")
_ASKING = word_set("grammar", "question words") | word_set("grammar", "auxiliaries")
_MARKS = frozenset(".!?…\"'“”‘’`")
_CLAUSE = re.compile(r"(\w+(?: not| n't)?)[^.:!?]*([.:!? ]*)")
_PHRASES = [frozenset(group) for group in word_groups("meaning", "equivalent phrases")]
_MOST_CHANGES = 12  # tokens in one text alone
_LONGEST_NAME = 8  # tokens that an acronym stands for


class _Token(NamedTuple):
    plain: str
    cased: str


def is_retyped(a: Text, b: Text) -> bool:
    """Whether they differ only in typos, acronyms, end marks, and the spelling of quantities."""
    if len(a.vocabulary ^ b.vocabulary) > _MOST_CHANGES or a.wording[1] != b.wording[1]:
        return False
    ours, theirs = _tokens(a, b), _tokens(b, a)
    if not ours or not theirs or _questions(a) != _questions(b):
        return False
    plain = [token.plain for token in ours], [token.plain for token in theirs]
    return all(
        tag == "equal" or _are_equivalent(ours[i:k], theirs[j:m])
        for tag, i, k, j, m in SequenceMatcher(None, *plain, autojunk=False).get_opcodes()
    )


def _tokens(text: Text, other: Text) -> list[_Token]:
    """A quantity is one token, with its bound. Of "long form (acronym)", one part is kept."""
    found: dict[int, _Token] = {}
    for k in range(*text.bounds):
        token = text.tokens[k]
        silent = (
            token in _SILENT or token.isspace() or _MARKS.issuperset(token) or is_typo(token, "the")
        )
        if not silent and k not in text.courtesy:
            plain = spelt_out(_SHORTENED.get(token.rstrip("."), token), text.tags[k])
            found[k] = _Token(plain, text.cased[k])
    for i in text.values:
        (start, end), bound = text.extents[i], text.bound(i)
        for k in range(min(start, bound.start), max(end, bound.end)):
            found.pop(k, None)
        found[start] = _Token(bound.sign + text.keys[i], "#")
    tokens = [found[k] for k in sorted(found)]
    for k in reversed(range(len(tokens) - 2)):
        if [token.plain for token in tokens[k : k + 3 : 2]] == ["(", ")"]:
            for first in range(k - 1, max(-1, k - _LONGEST_NAME), -1):
                if abbreviates(tokens[k + 1].cased, [x.cased for x in tokens[first:k]]):
                    is_spelt_out = tokens[first].plain in other.vocabulary
                    tokens[first : k + 3] = tokens[first:k] if is_spelt_out else [tokens[k + 1]]
                    break
    return tokens


def _questions(text: Text) -> int:
    """How many clauses ask. "can I pay" does without its mark, and "you paid" does not."""
    tokens = (text.tokens[k] for k in range(*text.bounds) if k not in text.courtesy)
    clauses = _CLAUSE.findall(" ".join(tokens))
    return sum("?" in marks or first in _ASKING for first, marks in clauses)


def _are_equivalent(ours: list[_Token], theirs: list[_Token]) -> bool:
    short, long = sorted((ours, theirs), key=len)
    phrases = {" ".join(token.plain for token in side) for side in (ours, theirs)}
    if any(phrases <= group for group in _PHRASES):
        return True
    if len(short) == len(long):
        return all(map(_is_misspelt, short, long))
    if len(short) != 1:
        return False
    # "E-mail" is "email", and "DOESN'T" is one token; but "not able" is not "notable".
    whole, pieces = short[0].cased, [token.cased.lower() for token in long]
    is_split = whole.lower() == "".join(pieces) and (
        whole.isupper() or not all(map(is_known, pieces))
    )
    return is_split or abbreviates(short[0].cased, [token.cased for token in long])


def _is_misspelt(x: _Token, y: _Token) -> bool:
    """A word with a capital may be a name, which is no word in any spelling."""
    return x.plain == y.plain or (
        any(token.cased.islower() for token in (x, y)) and is_typo(x.plain, y.plain)
    )
