"""Supported, contradicted or not found, for one claim and one passage.

A *conflict* contradicts the claim if the passage otherwise asserts it. A *gap* only withholds
support.
"""

from collections.abc import Iterator, Set
from typing import NamedTuple

from spacy_structsim.compare.aligned.conflicts import (
    EXACT_RULES,
    ConflictCandidate,
    Pairing,
    View,
    apply_rules,
)
from spacy_structsim.compare.aligned.conflicts.pairing import OPPOSED, SORTS
from spacy_structsim.compare.aligned.conflicts.symbols import sign_changes
from spacy_structsim.compare.aligned.support import scope
from spacy_structsim.compare.aligned.support.aligning import OneWayAlignment
from spacy_structsim.compare.aligned.support.figures import is_open_against
from spacy_structsim.compare.aligned.support.forms import (
    is_more_numerous,
    is_other_aspect,
    is_other_label,
    is_other_person,
    is_spoken,
    unsaid_linkers,
)
from spacy_structsim.compare.aligned.support.words import PLACEHOLDERS, Names, needing_support
from spacy_structsim.compare.aligned.weights import Weights
from spacy_structsim.compare.reading.relations import LexicalRelation
from spacy_structsim.compare.reading.text import Arc, Kind, Text
from spacy_structsim.compare.results import Difference, Extent
from spacy_structsim.lexicon.spelling import telling_cases

__all__ = ["Judgement", "judge"]

# What the rules' candidates mean one way. Any other counts as a gap, if the weights believe it.
_OF_WORDS = EXACT_RULES.union(
    {"number", "label", "other name", "contrast", "antonym", "user antonym"}
)
_OF_ORDER = frozenset({"exchange", "swap", "changed voice", "opposite relation"})
_ALWAYS_GAPS = frozenset(
    {"article", "participle", "other pronoun", "moved negation", "exclusive relation"}
)
_SEEN_OTHERWISE = frozenset({"replacement", "negating word", "tense"})
_BELIEVED = 0.6

_PER_UNSAID, _PER_GAP = 2.5, 0.2  # added to the alignment's cost, to choose among passages


class Judgement(NamedTuple):
    """Of two judgements with one status, that with the lower `distance` has the better passage."""

    status: str
    objections: list[Difference]
    distance: float
    related: bool = True  # whether the passage has at least half of the claim's words
    unsaid: int = 0  # how many of them it lacks
    doubts: tuple[str, ...] = ()  # the kinds of all its conflicts and gaps


def judge(
    weights: Weights, claim: Text, passage: Text, names: Names, topics: Set[str]
) -> Judgement:
    """Whether the passage says the claim, or says it but for one conflict.

    `topics` are the words of the headings above the passage.
    """
    spelt = (text.cased[slice(*text.bounds)] for text in (claim, passage))
    if claim.wording == passage.wording and not any(telling_cases(*spelt)):
        return Judgement("supported", [], -1.0)
    needed = needing_support(claim, passage, names, topics)
    alignment = OneWayAlignment(claim, passage, needed)
    used = {alignment.partners[i] for i in needed} - {-1}
    a, b = alignment.views(scope.with_operators_on(passage, used))
    (pairing,) = apply_rules([(a, b)])
    turned = a.explained - pairing.moved  # "A sold it to B", "B bought it from A"
    broken = [arc for arc in alignment.broken() if turned.isdisjoint((arc.head, arc.dependent))]
    conflicts, gaps = _read_candidates(weights, pairing, broken)
    contested = {i for i in needed for x in conflicts if x.rule in _OF_WORDS and _holds(x, a, i)}
    unsaid = [
        i
        for i in needed
        if not (alignment.is_said(i) or i in contested or _is_implied(a, i, turned))
    ]
    gaps += [*scope.embeddings(b), *_tenses(a), *_forms(a), *_unread(a, needed)]
    shared = sum(claim.kinds[i] != Kind.PRONOUN and alignment.is_said(i) for i in needed)
    distance = alignment.cost() + _PER_UNSAID * len(unsaid) + _PER_GAP * len(gaps)
    related = shared >= max(1, len(unsaid))
    objections = [Difference(x.kind, x.a, x.b) for x in conflicts]
    doubts = tuple(x.kind for x in (*objections, *gaps))
    is_asserted = all(gap.kind != "unasserted" for gap in gaps)
    if (
        conflicts
        and is_asserted
        and shared
        and _contradict(conflicts, alignment, a, unsaid, broken)
    ):
        return Judgement(
            "contradicted",
            [_telling(x, claim, passage) for x in objections],
            distance,
            True,
            len(unsaid),
            doubts,
        )
    objections += _missing(a, unsaid)
    if not conflicts:
        objections += [_misplaced(a, arc.dependent) for arc in broken]
        if alignment.relations.other_items(alignment.partners):
            objections += [_misplaced(a, i) for i in claim.values if a.partners[i] >= 0]
        objections += _missing(a, unsaid_linkers(claim, passage))
        objections += [*scope.narrowings(a, b, alignment.relations), *gaps]
    if not (shared or objections):
        objections = [Difference("missing", claim.bounds, None)]
    objections = [_telling(objection, claim, passage) for objection in objections]
    return Judgement(
        "not_found" if objections else "supported",
        objections,
        distance,
        related,
        len(unsaid),
        doubts,
    )


def _read_candidates(
    weights: Weights, pairing: Pairing, broken: list[Arc]
) -> tuple[list[ConflictCandidate], list[Difference]]:
    """The candidates that are conflicts, and those that are gaps."""
    conflicts, gaps = [], []
    for found in pairing.conflicts:
        believed = weights.probability(found) >= _BELIEVED
        if any(found.forces):
            gaps.append(scope.weaker_force(found, pairing.a, pairing.b))
        elif found.rule == "negation" and found.a is None:
            continue  # it denies a word that the claim leaves out: see `scope.embeddings`
        elif (
            found.rule in _OF_WORDS
            or found.rule == "negation"
            or (found.rule in _OF_ORDER and believed and (broken or found.kind == "direction"))
        ):
            conflicts.append(found)
        elif found.rule in _ALWAYS_GAPS or (believed and found.rule not in _SEEN_OTHERWISE):
            gaps.append(Difference(found.kind, found.a, found.b))
    whole = [x for x in conflicts if not any(_is_within(x, y) for y in conflicts)]  # of a name
    exact = [x for x in whole if x.rule in EXACT_RULES]  # which says more than a changed number
    whole = [x for x in whole if not (exact and x.rule == "number")]
    return whole, list(filter(None, gaps))


def _is_within(part: ConflictCandidate, whole: ConflictCandidate) -> bool:
    if not (part.a and whole.a) or part.rule != whole.rule or part.a == whole.a:
        return False
    return whole.a[0] <= part.a[0] and part.a[1] <= whole.a[1]


def _holds(found: ConflictCandidate, a: View, word: int) -> bool:
    start, end = a.text.extents[word]
    return found.a is not None and found.a[0] < end and start < found.a[1]


def _is_implied(a: View, word: int, turned: set[int]) -> bool:
    """ "Bought" follows from "sold", "not small" from "big", and "one man" from "a man"."""
    text, other = a.text, a.other.text
    if a.word_relations[word] in OPPOSED:
        denied = any(a.partners[word] in op.reach for op in other.negations)
        return word in turned and not denied
    noun = a.partners[text.heads[word]]
    is_single = noun >= 0 and other.tags[other.extents[noun][0]] == "NN"
    return is_single and text.spoken(word) == ["one"]


def _contradict(
    conflicts: list[ConflictCandidate],
    alignment: OneWayAlignment,
    a: View,
    unsaid: list[int],
    broken: list[Arc],
) -> bool:
    """Whether the passage asserts the claim but for one conflict."""
    rules = [found.rule for found in conflicts]
    if set(rules) <= _OF_ORDER:
        return not unsaid
    b = a.other
    if set(rules) == {"negation"}:
        # "No dog ran" is against "a black dog ran home", though it lacks two of the words.
        if (
            not a.text.negations
            and len(broken) < 2
            and _is_all_claimed(b)
            and any(
                len(op.reach) > 1 and not scope.dropped_from(op, b, alignment.relations)
                for op in b.text.negations
            )
        ):
            return True
        # With the same words on both sides, a broken relation is more likely a wrong parse.
        words = zip(b.partners, b.text.kinds, strict=True)
        return not unsaid and (
            not broken or all(i >= 0 or kind >= Kind.LINKER for i, kind in words)
        )
    return len(rules) == 1 and not (unsaid or broken or _is_another_fact(conflicts[0], a))


def _is_all_claimed(b: View) -> bool:
    """Whether the claim has every word of the passage: "It is no exception" denies no plan."""
    words = enumerate(zip(b.text.keys, b.text.kinds, strict=True))
    return all(
        key in PLACEHOLDERS
        or (b.partners[j] >= 0 and b.other.text.kinds[b.partners[j]] < Kind.PRONOUN)
        for j, (key, kind) in words
        if kind < Kind.PRONOUN
    )


def _is_another_fact(found: ConflictCandidate, a: View) -> bool:
    """ "Imports rose" is not against "exports rose", nor "over 50" against "62"."""
    if found.rule in EXACT_RULES or not found.a:
        return False
    i = a.text.word_at(found.a[1] - 1)
    if i in a.text.values:
        return is_open_against(a.text, i, a.other.text, a.partners[i])
    is_activity = found.rule == "contrast" and SORTS[a.text.kinds[i]] == "verb"  # who sits may eat
    return is_activity or a.text.kinds[i] in (Kind.SUBJECT, Kind.OBJECT, Kind.NOUN)


def _forms(a: View) -> Iterator[Difference]:
    """The passage has the word or the figure, but in a form that says something else."""
    b = a.other
    for i, j in enumerate(a.partners):
        rules = is_other_label, is_other_person, is_other_aspect, is_more_numerous
        if a.word_relations[i] == LexicalRelation.SAME and any(
            differs(a.text, i, b.text, j) for differs in rules
        ):
            yield Difference(
                "number" if i in a.text.values else "wording", a.extent(i), b.extent(j)
            )
    words = {token for i in range(len(a.partners)) for token in a.text.spoken(i)}
    for ours, theirs in sign_changes(a, b):
        if theirs and not {theirs.left, theirs.right} <= {*words, ""}:
            theirs = None  # it is in a part that the claim leaves out
        if not (is_spoken(ours, b.text) and is_spoken(theirs, a.text)):
            yield Difference("symbol", ours and ours.extent, theirs and theirs.extent)


def _tenses(a: View) -> Iterator[Difference]:
    """ "Will close" does not support "closed"."""
    text = a.text
    for i, j in enumerate(a.partners):
        done = text.tags[text.extents[i][0]] in ("VBD", "VBN") and not text.operators
        tenses = {text.tenses.get(i, "past" * done), a.other.text.tenses.get(j)}
        if "future" in tenses and tenses & {"past", "perfect"}:
            yield Difference("tense", a.extent(i), a.other.extent(j))


def _telling(objection: Difference, claim: Text, passage: Text) -> Difference:
    """If both phrases read alike, add to each the word that it is said of, or else all the rest."""
    kind, here, there = objection.kind, objection.a, objection.b
    for widen in (_with_head, lambda text, _: text.bounds):
        if here and there and claim.cased[slice(*here)] == passage.cased[slice(*there)]:
            here, there = widen(claim, here), widen(passage, there)
    return Difference(kind, here, there)


def _with_head(text: Text, extent: Extent) -> Extent:
    word = text.word_at(extent[1] - 1)
    start, end = text.extents[text.heads[word]] if word >= 0 else extent
    return min(start, extent[0]), max(end, extent[1])


def _misplaced(a: View, word: int) -> Difference:
    """The passage has the word, and says it of something else."""
    there = a.other.extent(a.partners[word]) if a.partners[word] >= 0 else None
    return Difference("attachment", a.extent(word), there)


def _missing(a: View, unsaid: list[int]) -> Iterator[Difference]:
    """Words that stand side by side are one objection."""
    first = None
    for i in unsaid:
        first = i if first is None else first
        if i + 1 not in unsaid or not a.touches(i):
            is_figure = (
                first == i and a.word_relations[i] == LexicalRelation.SAME
            )  # under another bound
            there = a.other.extent(a.partners[i]) if is_figure else None
            yield Difference("number" if is_figure else "missing", a.extent(first, i), there)
            first = None


def _unread(a: View, needed: list[int]) -> Iterator[Difference]:
    """A figure or a name that the parse made no word of must be in the passage as it is."""
    claim, theirs = a.text, set(a.other.text.tokens[slice(*a.other.text.bounds)])
    for k in range(*claim.bounds):
        token, word = claim.tokens[k], claim.word_at(k)
        is_name = claim.tags[k].startswith("NNP") and word < 0
        is_capital = claim.cased[k].istitle() and claim.token(k - 1).isalpha() and len(token) > 1
        is_read = word in needed or (word >= 0 and claim.kinds[word] == Kind.NAME)
        telling = (
            is_name or is_capital or any(map(str.isdigit, token)) or token in scope.WITHDRAWING
        )
        if telling and token not in theirs and (word < 0 or (is_capital and not is_read)):
            yield Difference("missing", (k, k + 1), None)
