"""Harmless edits of how a text is typed: case, quotation marks, contractions, stops and commas."""

from dataclasses import replace
from itertools import pairwise

from spacy_structsim.compare.verdict.proposals import is_scoped
from spacy_structsim.compare.verdict.tokens import Sort, Token, Tokens
from spacy_structsim.lexicon.spelling import is_known, telling_cases
from spacy_structsim.lexicon.wordlists import word_set, word_table
from spacy_structsim.lexicon.wordnet import load_wordnet

__all__ = ["case", "comma", "contraction", "quotes", "stop"]

_CONTRACTED = {
    short: long.split("_") for short, long in word_table("harmless", "contractions").items()
}
_CLITICS = {"re": "are", "m": "am", "ve": "have", "ll": "will"}
_AUXILIARIES = word_set("grammar", "auxiliaries")
_QUESTION_WORDS = word_set("grammar", "question words")
_KEY_WORDS = ("must", "shall", "should", "may")
_PERSONS = frozenset({"i", "you", "we", "they"})
_PAUSES = (",", ";", ":", "-", "and")
_SUBJECTS = ("nsubj", "nsubjpass", "expl")


def case(a: Tokens, b: Tokens) -> None:
    """A word's case counts in a code, a unit or a quotation, and where it makes a name."""
    theirs = {token.word: token for token in b.items}
    changed = [(x, y) for x in a.items if (y := theirs.get(x.word)) and x.text != y.text]
    telling = {x.word for x, y in changed if _is_telling(a, x, b, y, len(changed))}
    for token in (*a.items, *b.items):
        if token.word not in telling:
            token.key = token.word
    for x, y in changed:  # what is a name in one text is one in both
        if x.word not in telling and Sort.NAME in (x.sort, y.sort):
            x.sort = y.sort = Sort.NAME if Sort.FUNCTION not in (x.sort, y.sort) else Sort.FUNCTION


def _is_telling(a: Tokens, x: Token, b: Tokens, y: Token, changes: int) -> bool:
    before, habits = a.beside(x, -1), (a.habit_near(x), b.habit_near(y))
    if "upper" not in habits and any(telling_cases([before.text, x.text], [before.text, y.text])):
        return True
    if Sort.CODE in (x.sort, y.sort):
        return len(x.word) > 1 or not (x.is_initial or any(habits)) or changes == 1
    if _is_part_of_code(a, x) and "upper" not in habits and x.text[1:] != y.text[1:]:
        return True
    if Sort.NUMBER in (x.sort, y.sort):  # "5 KG" is a quantity, and "3Fa" is a code
        return x.word[0].isdigit() and _is_code(a, x)
    capital = y if x.text.islower() else x
    if (
        x.word in _KEY_WORDS
        and "upper" not in habits
        and max(x.text, y.text, key=str.isupper).isupper()
    ):
        return True  # a specification's "MUST"
    is_value = before.word == ":" and a.beside(x, 1).sort == Sort.MARK  # "Password: Tiger"
    if (
        capital.is_initial
        and not is_value
        and capital.text[1:] == (x if capital is y else y).text[1:]
    ):
        return False
    if not any(z.islower() or z.isupper() or z.istitle() for z in (x.text, y.text)):
        return True  # "xYz" and "XyZ" are no habit of typing
    if x.word.partition("'")[0] == "i" or (changes > 1 and any(habits)):
        return False
    if x.is_quoted or y.is_quoted or not (a.is_english and b.is_english):
        return True
    wordnet = load_wordnet()
    senses = [sense for pos in "nvar" for sense in wordnet.senses(x.word, pos)]
    names = sum(map(wordnet.is_instance, senses))
    if not is_known(x.word) and capital.text.isupper() and not any(habits):
        return True  # "the code ABCD"
    if not is_known(x.word) or (senses and names == len(senses)):
        return False  # "paris" can be nothing but Paris
    is_after_article = before.tag in ("DT", "PRP$") and not capital.text.isupper()
    return bool(names) or not (is_after_article or "title" in habits)


def _is_part_of_code(side: Tokens, word: Token) -> bool:
    """As in "ABC-1" and "7-XK"."""
    return any(
        side.beside(word, step).word == "-"
        and side.beside(word, 2 * step).word[0].isdigit()
        and all(side.beside(word, k).is_joined for k in joins)
        for step, joins in ((1, (1, 2)), (-1, (-1, 0)))
    )


def _is_code(side: Tokens, token: Token) -> bool:
    values = (value for text in side.texts for value in text.values.values())
    return all(x.kind == "code" for x in values if x.start <= token.start < x.end)


def quotes(a: Tokens, b: Tokens) -> None:
    """One style of quotation marks for another, or none around a name.

    Around a variable the style counts.
    """
    for side, other in ((a, b), (b, a)):
        marks = [x for x in side.items if x.is_quoted and x.word in ("'", '"')]
        inner = [x for x in side.items if x.is_quoted and x not in marks]
        is_literal = any(  # "$HOME", but not "$5"
            x.sort == Sort.SYMBOL and y.is_joined and y.sort != Sort.NUMBER
            for x, y in pairwise(inner)
        )
        for mark in marks if not is_literal else ():
            mark.key = '"'
        is_title = inner and all(x.sort == Sort.NAME or x.text.istitle() for x in inner)
        if marks and is_title and not any(x.is_quoted for x in other.items):
            side.replace(marks)


def contraction(a: Tokens, b: Tokens) -> None:
    """ "'s" and "'d" are read by the tagger, and only if the other text has them otherwise."""
    for side in (a, b):
        for token in [x for x in side.items if "'" in x.word[1:] or x.word in _CONTRACTED]:
            if token.sort != Sort.CODE and (words := _spelt_out(token)):
                head = replace(token, word=words[0], key=words[0])
                if token.key != token.word:
                    head.key = token.key[: len(words[0])]
                if words[0] in _AUXILIARIES or not token.word.endswith("'s"):
                    head.sort = min(head.sort, Sort.FUNCTION if is_known(words[0]) else head.sort)
                tail = token.read_as(words[1])
                if token.end - token.start > 1:
                    head.end = tail.start = token.end - 1
                    tail.tag = side.text.tags[tail.start]
                side.replace([token], [head, tail])
    for short in ("'s", "'d"):
        found = [[x for x in side.items if x.word == short] for side in (a, b)]
        for side, tokens in zip((a, b), found, strict=True) if len({*map(len, found)}) > 1 else ():
            for token in tokens:
                token.key = token.word = _clitic(side, token)


def _spelt_out(token: Token) -> list[str]:
    stem, _, ending = token.word.rpartition("'")
    if token.word in _CONTRACTED:
        return _CONTRACTED[token.word]
    if ending == "t" and stem[:-1] in _AUXILIARIES | {"need"}:
        return [stem[:-1], "not"]
    return [stem, _CLITICS.get(ending, f"'{ending}")] if ending in (*_CLITICS, "s", "d") else []


def _clitic(side: Tokens, token: Token) -> str:
    verb = side.beside(token, 1 + side.beside(token, 1).tag.startswith("RB"))
    is_perfect = verb.word in ("been", "got") or (
        verb.tag in ("VBN", "VBD") and side.text.deps[token.start] == "aux"
    )
    if token.word == "'d":
        return "had" if is_perfect or verb.word == "better" else "would"
    return "'s" if token.tag == "POS" else "has" if is_perfect else "is"


def stop(a: Tokens, b: Tokens) -> None:
    """A sentence either asks or does not. Its stop says which, unless its words already do."""
    for side in (a, b):
        items, first = side.items, 0
        if items and not _is_stop(items, len(items) - 1):
            items.append(Token("", "", ".", Sort.MARK, ".", side.end, side.end, True))
        for k, token in enumerate(items):
            if not token.text or _is_stop(items, k):
                token.key = token.word = "?" if _asks(side, items[first:k], token) else "."
                first = k + 1
        # The stop of "Dr." belongs to its word.
        dots = [x for before, x in pairwise(items[:-1]) if x.text == "." and x.start < before.end]
        if dots:
            side.replace(dots)


def _is_stop(items: list[Token], k: int) -> bool:
    """Not so in "cd ..", "5!" and "the ? operator"."""
    token, before = items[k], items[k - 1]
    if token.word[0] not in ".!?" or token.sort != Sort.MARK or not k or ".." in token.word:
        return False
    if k + 1 < len(items) and token.start < before.end:
        return False
    if token.word == "!" and before.sort in (Sort.NUMBER, Sort.CODE):
        return False
    is_last = k + 1 == len(items)
    return token.is_joined or (is_last and (token.word != "." or k > 4))


def _asks(side: Tokens, sentence: list[Token], mark: Token) -> bool:
    if not sentence:
        return "?" in mark.text
    if any(sentence[0].start == token for token, _ in side.text.indirect):
        return True
    before = side.text.tokens[max(0, sentence[0].start - 4) : sentence[0].start]
    if sentence[0].start - 1 in side.text.courtesy and {"you", "someone"} & set(before[-2:]):
        return False  # "Could you | send it?"
    if len(sentence) > 3 and sentence[1].word == ":":  # "Question: can I pay"
        sentence = sentence[2:]
    words = [token.word for token in sentence[:4]]
    if words[0] in _QUESTION_WORDS:
        is_question = not mark.text or not (_AUXILIARIES | {"to"}).isdisjoint(words[1:3])
        is_question = is_question and not (mark.text and any(x.word == "," for x in sentence))
    else:
        is_order = words[0] in ("do", "have") and _PERSONS.isdisjoint(words[1:2])
        is_note = words[1:2] == ["not"] and _PERSONS.isdisjoint(words[2:3])  # "cannot log in"
        is_question = words[0] in _AUXILIARIES and not (is_order or is_note or mark.text)
    return is_question or "?" in mark.text


def comma(a: Tokens, b: Tokens) -> None:
    """A comma after an opening phrase or before "and"; one pause between clauses for another."""
    if all(a.keys.count(mark) == b.keys.count(mark) for mark in ",;:-."):
        return
    for side, other in ((a, b), (b, a)):
        theirs = set(zip(other.keys, other.keys[1:], other.keys[2:], strict=False))
        for token in [x for x in side.items if x.key in _PAUSES and not x.is_quoted]:
            before, after = side.beside(token, -1), side.beside(token, 1)
            if (before.key, token.key, after.key) in theirs:
                continue
            if token.key == "," and (_is_serial(side, token) or _ends_opening(side, token)):
                side.replace([token])
            elif token.key in ",;" and _joins_clauses(side, token):
                token.key = "."
            elif token.key == "and" and (before.key, ".", after.key) in theirs:
                is_bound = side.labelled("mark") or is_scoped(side.items) or "?" in side.keys
                token.key = "and" if is_bound else "."
            elif (
                token.key == "-" and not token.is_joined and (before.key, ":", after.key) in theirs
            ):
                token.key = ":" if max(before.sort, after.sort) <= Sort.NAME else "-"


def _is_serial(side: Tokens, comma: Token) -> bool:
    """Before the "and" of a list or of a second clause. In "Ann, my aunt, and Bo" it may count."""
    after = side.beside(comma, 1)
    is_appositive = side.beside(comma, -3).word == "," and side.beside(comma, -2).tag == "PRP$"
    return after.word in ("and", "or", "but") and not is_appositive


def _ends_opening(side: Tokens, comma: Token) -> bool:
    """Not so in "After eating, the dog left" or "However, you do it", which read on without it."""
    deps, heads, before = side.text.deps, side.text.token_heads, side.beside(comma, -1)
    top = before.start
    while heads[top] < comma.start and heads[top] not in (top, -1) and heads[top] >= side.start:
        top = heads[top]
    if deps[top] not in ("prep", "advcl", "npadvmod", "advmod") or heads[top] <= comma.start:
        return False
    phrase = side.phrase(top)
    if not phrase or not phrase[0].is_initial or before.tag == "VBG":
        return False
    return deps[top] != "advmod" or before.sort == Sort.CONTENT or before.word in ("now", "then")


def _joins_clauses(side: Tokens, mark: Token) -> bool:
    """Whether a clause with a subject ends here, and another starts with its own."""
    after, deps, heads = side.beside(mark, 1), side.text.deps, side.text.token_heads
    subjects = side.labelled(*_SUBJECTS)
    if mark.key == ";":
        return True
    is_ended = any(i < heads[i] < mark.start and deps[heads[i]] != "advcl" for i in subjects)
    is_new = after.tag in ("PRP", "DT", "PRP$") and any(
        side.phrase(i)[:1] == [after] and side.dependents(heads[i], "dobj", "acomp", "attr", "aux")
        for i in subjects
    )
    return is_ended and is_new
