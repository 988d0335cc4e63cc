"""Sentences that are changed by one token, and how many of them each method still calls `same`.

python -m benchmarks.one_token --data DIR [--count N]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Token

from benchmarks import datasets
from benchmarks.parsing import DEFAULT_CACHE
from benchmarks.with_models import cached_pipeline
from spacy_structsim import clean, score

__all__ = ["Change", "changes"]

# No two words of a group mean the same.
_GROUPS = [
    group.split()
    for group in (
        "is was", "are were", "has had", "do did", "can should must will", "my your their our",
        "he she", "we they", "this that every no another", "these those some all", "a the no",
        "in on near under from without", "before after", "and or but", "if because although",
        "how why where", "here there", "up down", "always often never",
    )
]  # fmt: skip
_INSERTED = ("not", "very", "only", "probably", "almost", "still", "also", "former", "first")
_SIGNS = "-#$<"
_ENDINGS = {"NN": "s", "JJ": "est", "VB": "ed"}


class Change(NamedTuple):
    """A sentence, and that sentence with one change that is on no list of harmless ones."""

    kind: str
    a: str
    b: str


_Words = dict[int, str]  # the new text of some tokens


def _replace(token: Token, rng: random.Random) -> _Words:
    """A function word, a figure or a name. Another content word is the judge's to allow."""
    if token.text.isdigit():
        return {token.i: str(int(token.text) + rng.randint(1, 9))}
    if token.tag_ == "NNP" and token.is_title and token.i:
        return {token.i: rng.choice(("Stone", "Hill", "Okafor")) * (token.text != "Stone")}
    group = next((x for x in _GROUPS if token.lower_ in x), [])
    others = [word for word in group if word != token.lower_]
    if token.lower_ in ("do", "can") and token.i and token.nbor(-1).lower_ in ("how", "where"):
        others = [word for word in others if word not in ("do", "can")]
    return {token.i: rng.choice(others)} if others else {}


def _insert(token: Token, rng: random.Random) -> _Words:
    if token.text.isdigit():
        return {token.i: rng.choice(_SIGNS) + token.text}
    return {token.i: f"{rng.choice(_INSERTED)} {token.text}"} if token.i else {}


def _delete(token: Token, _: random.Random) -> _Words:
    is_optional = token.lower_ in ("that", "which", "who", "please", "me", "of", "located")
    return {} if is_optional or token.is_punct else {token.i: ""}


def _inflect(token: Token, _: random.Random) -> _Words:
    if token.tag_ == "NNS" and token.lemma_ != token.lower_:
        return {token.i: token.lemma_}
    if token.tag_ not in _ENDINGS or not token.is_lower or token.is_stop:
        return {}
    ending = _ENDINGS[token.tag_]
    return {token.i: (token.text.removesuffix("e") if ending[0] == "e" else token.text) + ending}


def _swap(token: Token, rng: random.Random) -> _Words:
    """Two nouns or figures. Those of a list may change places, as may the two sides of "is"."""
    others = [
        other
        for other in token.doc[token.i + 1 :]
        if other.pos_ == token.pos_ in ("NOUN", "PROPN", "NUM")
        and other.lower_ != token.lower_
        and other not in token.conjuncts
        and other.dep_ != "attr"
    ]
    if not others:
        return {}
    other = rng.choice(others)
    return {token.i: other.text, other.i: token.text}


_KINDS: dict[str, Callable[[Token, random.Random], _Words]] = {
    "replace": _replace, "insert": _insert, "delete": _delete, "inflect": _inflect, "swap": _swap,
}  # fmt: skip


def changes(nlp: Language, sentences: Sequence[str], seed: int) -> Iterator[Change]:
    """One change of each sentence, of each kind in turn, where the sentence allows it."""
    rng, kinds = random.Random(seed), list(_KINDS)
    for k, doc in enumerate(nlp.pipe(clean(text).text for text in sentences)):
        kind = kinds[k % len(kinds)]
        words = [x for x in doc if x.text.isalnum() and _stands_alone(x)]
        found = (_KINDS[kind](token, rng) for token in rng.sample(words, len(words)))
        if new := next(filter(None, found), None):
            yield Change(kind, doc.text, _written(doc, new))


def _stands_alone(token: Token) -> bool:
    is_opened = not token.i or bool(token.nbor(-1).whitespace_)
    return is_opened and (bool(token.whitespace_) or token.doc[token.i + 1 :].text[:1] in ".,?!")


def _written(doc: Doc, new: _Words) -> str:
    return " ".join("".join(new.get(x.i, x.text) + x.whitespace_ for x in doc).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--count", type=int, default=1500, help="sentences")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE)
    args = parser.parse_args()
    sets = datasets.read_stsb(args.data, "dev"), datasets.read_medical(args.data)
    sentences = sorted({text for pairs in sets for text in pairs.b})
    sentences = random.Random(args.seed).sample(sentences, args.count)
    found = list(changes(cached_pipeline("aligned", None), sentences, args.seed))
    for method in ("aligned", "contextual"):
        nlp = cached_pipeline(method, args.cache)
        results = score(nlp, [x.a for x in found], [x.b for x in found])
        passed = [x for x, result in zip(found, results, strict=True) if result.verdict == "same"]
        kinds = dict(Counter(x.kind for x in passed))
        print(f"{method}: {len(found) - len(passed)} of {len(found)} stopped; passed: {kinds}")
        for change in passed:
            print(f"  {change.a}\n  {change.b}")


if __name__ == "__main__":
    main()
