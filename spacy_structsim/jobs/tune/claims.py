"""Labelled answers as examples, each with the premise that `check` would give the judge."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, Protocol

from spacy_structsim.jobs.check.reading import ParsedAnswer
from spacy_structsim.training.examples import Example
from spacy_structsim.verify.verifier import ClaimVerifier

__all__ = ["ReadClaim", "changed_words", "claims_of", "label_of", "labelled_claims"]

_EDITED = 0.7  # the share of its words that an edited sentence keeps


class AnswerLabel(Protocol):
    """`faults` are the characters that were marked as unfaithful, and `label` is three-way."""

    @property
    def faithful(self) -> bool: ...
    @property
    def faults(self) -> Sequence[tuple[int, int]] | None: ...
    @property
    def label(self) -> str | None: ...


class ReadClaim(NamedTuple):
    """An example with no label yet."""

    example: Example
    places: list[tuple[int, int] | None]  # of each word of the hypothesis, in the answer


def claims_of(
    verifier: ClaimVerifier, answer: ParsedAnswer, question: str | None
) -> list[ReadClaim]:
    """What the judge reads of each claim."""
    found = zip(answer.sentences, verifier.premises(answer.passages, question), strict=True)
    return [
        ReadClaim(
            Example(premise.text, statement.text),
            [tokens and sentence.extent(*tokens) for _, tokens in statement.words],
        )
        for sentence, (statement, premise) in found
    ]


def labelled_claims(
    answer: AnswerLabel, claims: list[ReadClaim], true: list[str]
) -> Iterator[Example]:
    """The claims of which the labels tell whether they hold. `true` are faithful answers' claims.

    With no marked words, a fault is in the one claim that no faithful answer has.
    """
    if answer.faithful or answer.faults:
        for example, places in claims:
            words = [
                k
                for k, place in enumerate(places)
                if place and any(a < place[1] and place[0] < b for a, b in answer.faults or ())
            ]
            label = label_of(answer) if words else "entailment"
            yield example._replace(label=label, unsupported=words)
    elif len(own := [x.example for x in claims if x.example.hypothesis not in true]) == 1:
        text = own[0].hypothesis
        words = min((changed_words(x, text) for x in true), key=len, default=[])
        is_edit = 0 < len(words) <= (1 - _EDITED) * len(text.split())
        yield own[0]._replace(label=label_of(answer), unsupported=words if is_edit else None)


def label_of(answer: AnswerLabel) -> str:
    """One of the trainer's labels."""
    return answer.label or ("entailment" if answer.faithful else "not_entailment")


def changed_words(old: str, new: str) -> list[int]:
    """The positions of the words of `new` that `old` lacks at that place."""
    ours, theirs = ([word.strip(".,;:").lower() for word in x.split()] for x in (old, new))
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return [k for step, _, _, start, end in steps if step != "equal" for k in range(start, end)]
