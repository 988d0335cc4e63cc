"""Examples that are made from real ones, by a change whose effect is known."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, permutations

from spacy.language import Language

from benchmarks.one_token import changes
from spacy_structsim.jobs.tune.claims import changed_words
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.training.examples import Example
from spacy_structsim.verify.claims import terms_of

__all__ = ["falsified", "hidden_changes", "neighbouring", "retyped", "unevidenced"]

_NUMBER = re.compile(r"(?<![\w.,:-])\d+(?:[.,]\d+)*(?![\w:-])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")
_AUXILIARY = re.compile(r"\b(?:is|are|was|were|will|should|would|could)\b(?! not|n't)")
_NEGATION = re.compile(r" not\b|\bnever ")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)][.!?]) (?=[A-Z.])")
_OPENINGS = (
    "Hi,", "Hello team,", "Hey there!", "Good morning.", "Quick question:", "Sorry to bother you.",
    "Hope you are well.", "Dear Sir or Madam,", "Not sure if this is the right place, but", "Ok so",
    "I'm new here.", "Apologies if this has been asked before.", "One more thing.", "Help!",
)  # fmt: skip
_CLOSINGS = (
    "Thanks!", "Thanks in advance.", "Any help is appreciated.", "Please advise.", "Cheers, {}",
    "Kind regards, {} Osei, Head of Purchasing", "Best, {}", "Sent from my phone", "- {}", "thx",
    "Many thanks, {} Lund | Accounts | Brightwell Ltd", "I look forward to your reply.",
)  # fmt: skip
_CONCRETE = [
    f"noun.{x}" for x in ("animal", "artifact", "body", "food", "plant", "state", "substance")
]
_GROUP = 25  # nouns at most; a wider class says little of them
_LOST = 3  # terms of a claim that only the omitted sentence has
_SIGNERS = ("Maya", "Tom", "Priya", "Jonas", "Wei", "Carla", "Idris", "Beth")


def falsified(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """True claims with one fact changed, where that can be done."""
    for example in examples:
        if example.label == "entailment":
            ways = rng.sample(_FALSIFIERS, len(_FALSIFIERS))
            found = (way(example.hypothesis, example.premise, rng) for way in ways)
            if new := next((x for x in found if x not in ("", example.hypothesis)), None):
                words = changed_words(example.hypothesis, new) or None
                yield Example(example.premise, new, "not_entailment", unsupported=words)


def _borrowing(pattern: re.Pattern[str]) -> Callable[[str, str, random.Random], str]:
    def borrowed(claim: str, premise: str, rng: random.Random) -> str:
        """One that the premise has for something else, in the place of one that it supports."""
        own = [x for x in pattern.finditer(claim) if x[0] in premise]
        others = [x for x in pattern.findall(premise) if not any(y in claim for y in x.split())]
        if not (own and others):
            return ""
        old = rng.choice(own)
        return claim[: old.start()] + rng.choice(others) + claim[old.end() :]

    return borrowed


def _swapped(claim: str, _: str, rng: random.Random) -> str:
    """Two names or figures, which are not in one list, change places."""
    found = list(rng.choice((_NAME, _NUMBER)).finditer(claim))
    for x, y in pairwise(found):
        between = claim[x.end() : y.start()]
        if len(between.split()) > 1 and not re.search(r"^,|\b(?:and|or|with|is|was)\b", between):
            return claim[: x.start()] + y[0] + between + x[0] + claim[y.end() :]
    return ""


def _negated(claim: str, _: str, rng: random.Random) -> str:
    if _NEGATION.search(claim):
        return _NEGATION.sub("", claim, count=1)
    return _AUXILIARY.sub(r"\g<0> not", claim, count=1) * (rng.random() < 0.3)  # they are easy


def _opposed(claim: str, premise: str, rng: random.Random) -> str:
    words, wordnet = claim.split(), load_wordnet()
    for k in rng.sample(range(len(words)), len(words)):
        opposites = sorted(x for pos in "avrn" for x in wordnet.antonyms(words[k], pos))
        opposites = [x for x in opposites if x not in premise and x.isalpha()]
        if opposites and len(words[k]) > 4 and words[k] in premise:
            return " ".join([*words[:k], rng.choice(opposites), *words[k + 1 :]])
    return ""


_FALSIFIERS = (_borrowing(_NUMBER), _borrowing(_NAME), _swapped, _negated, _opposed)


def neighbouring(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """True claims with a noun of the premise replaced by one of its class, or one spelt alike."""
    for premise, claim, label, *_ in examples:
        words, known = claim.split(), terms_of(premise)
        for k in rng.sample(range(len(words)), len(words)) if label == "entailment" else ():
            word = words[k].rstrip(".,")
            others = [x for x in _neighbours().get(word, ()) if x not in premise]
            if others and word in premise and terms_of(word) <= known:
                words[k] = words[k].replace(word, rng.choice(others))
                yield Example(premise, " ".join(words), "not_entailment", unsupported=[k])
                break


@cache
def _neighbours() -> dict[str, list[str]]:
    """For each concrete noun, those that share its hypernym or its first letters, and no sense."""
    wordnet, groups = load_wordnet(), defaultdict(set)
    for synset in range(len(wordnet)):
        word, kind = wordnet.words(synset)[0], wordnet.lexname(synset)
        is_noun = word.isalpha() and word.islower() and wordnet.senses(word, "n")[:1] == (synset,)
        if is_noun and kind in _CONCRETE and not any(wordnet.senses(word, x) for x in "var"):
            if len(word) > 8:
                groups[kind, word[:4]].add(word)
            if wordnet.frequency(word, "n"):
                groups[wordnet.hypernyms(synset)].add(word)
    found = defaultdict(list)
    for group in groups.values():
        for word, other in permutations(sorted(group), 2) if len(group) <= _GROUP else ():
            if set(wordnet.senses(word, "n")).isdisjoint(wordnet.senses(other, "n")):
                found[word].append(other)
    return found


def unevidenced(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """True claims, without the one sentence of the premise that has several of their words."""
    for premise, claim, label, *_ in examples:
        parts, terms = _SENTENCE_END.split(premise), terms_of(claim)
        for k in rng.sample(range(len(parts)), len(parts)) if label == "entailment" else ():
            rest = " ".join(parts[:k] + parts[k + 1 :])
            lost = (terms & terms_of(parts[k])) - terms_of(rest)
            if len(lost) >= _LOST and len(terms & terms_of(rest)) >= len(terms) / 3:
                words = [i for i, word in enumerate(claim.split()) if terms_of(word) & lost]
                yield Example(rest, claim, "neutral", unsupported=words)
                break


def hidden_changes(nlp: Language, pairs: Sequence[Example], seed: int) -> Iterator[Example]:
    """Rewordings, with a change of the verdict's property test in them."""
    firsts = {x.hypothesis: x.premise for x in pairs if x.same == 1}
    for kind, old, new in changes(nlp, list(firsts), seed):
        # Among other words, a small word more or less may be part of the rewording.
        if kind == "swap" or (kind != "inflect" and _is_telling(old, new)):
            yield Example(firsts.get(old, old), new, same=0.0)


def _is_telling(old: str, new: str) -> bool:
    words = set(old.split()) ^ set(new.split())
    telling = {"not", "no", "former", "never", "without", "before", "after", "why", "where", "down"}
    return bool(words & telling) or any(x[-1].isdigit() for x in words)


def retyped(pairs: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """The same pairs with courtesy, a signature or careless typing, which change no label."""
    for pair in pairs:
        a, b = (_retyped(x, rng) if rng.random() < 0.7 else x for x in pair[:2])
        yield Example(a, b, same=pair.same)


def _retyped(text: str, rng: random.Random) -> str:
    if rng.random() < 0.3:
        text = re.sub(r"[?.!,'](?= |$)", "", text.lower())
    if rng.random() < 0.5:
        text = f"{rng.choice(_OPENINGS)} {text}"
    if rng.random() < 0.5:
        text = f"{text} {rng.choice(_CLOSINGS).format(rng.choice(_SIGNERS))}"
    return text
