"""`tune` for labelled pairs, and `tune_check` for labelled answers."""

import os
from collections.abc import Iterable

from spacy.language import Language

from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import Progress, as_progress
from spacy_structsim.jobs.check.many import each_answer
from spacy_structsim.jobs.check.sources import SourceTexts, checking_method
from spacy_structsim.jobs.labels import read_labels
from spacy_structsim.jobs.texts import each_fitting
from spacy_structsim.jobs.tune.answers import LabelledAnswers
from spacy_structsim.jobs.tune.pairs import LabelledPairs
from spacy_structsim.jobs.tune.results import TuneResult
from spacy_structsim.jobs.tune.steps import Plan, Tuner

__all__ = ["HELD_OUT", "LEARNING_RATE", "tune", "tune_check"]

HELD_OUT = 0.3
LEARNING_RATE = 3e-4  # that of the shipped judge's second run


def tune(
    nlp: Language,
    texts_a: Iterable[str],
    texts_b: Iterable[str],
    labels: Iterable[float],
    *,
    output: str | os.PathLike[str],
    train: bool = True,
    held_out: float = HELD_OUT,
    passes: int | None = None,
    learning_rate: float = LEARNING_RATE,
    seed: int = 0,
    positive_from: float | None = None,
    progress: Progress | None = None,
) -> TuneResult:
    """Train the judge further on labelled pairs, choose the cut of "same", and keep what helps.

    A call that was stopped goes on where its training was.

    Args:
        nlp: A pipeline with `struct_sim`, whose judge is the start. It is not changed.
        texts_a: The first text of each pair.
        texts_b: The second text of each pair.
        labels: For each pair, a rating, or one of two values for no and yes.
        output: The folder to write, which can then be named as a judge.
        train: False only chooses the cut, and needs no torch.
        held_out: The share of the pairs that is kept from training, to measure it.
        passes: How often each example is seen. The default is up to 3, the fewer there are.
        learning_rate: At its highest.
        seed: Chooses the held-out pairs, and the order of training.
        positive_from: Ratings from this value up count as yes, and the others as no.
        progress: Is called with a line of text for each step.
    """
    plan, show = Plan(train, held_out, passes, learning_rate, seed), as_progress(progress)
    method, gold = checking_method(nlp), read_labels(labels, positive_from, yes_or_no=True)
    a, b = list(each_fitting(nlp, texts_a, "texts_a")), list(each_fitting(nlp, texts_b, "texts_b"))
    if not len(a) == len(b) == len(gold):
        raise InputError(
            f"Each pair needs two texts and a label, and got {len(a)} and {len(b)} texts and "
            f"{len(gold)} labels."
        )
    rows = LabelledPairs(nlp, method, a, b, gold)
    return Tuner(rows, method.any_judge, plan, show).run(output)


def tune_check(
    nlp: Language,
    texts: Iterable[str],
    sources: Iterable[SourceTexts],
    labels: Iterable[float],
    questions: Iterable[str | None] | None = None,
    *,
    output: str | os.PathLike[str],
    train: bool = True,
    held_out: float = HELD_OUT,
    passes: int | None = None,
    learning_rate: float = LEARNING_RATE,
    seed: int = 0,
    positive_from: float | None = None,
    progress: Progress | None = None,
) -> TuneResult:
    """`tune`, for labelled answers and the cut of "supported".

    Args:
        nlp: A pipeline with `struct_sim`, whose judge is the start. It is not changed.
        texts: The answers.
        sources: For each text, its `source`, as for `check`.
        labels: For each answer, a rating or one of two values. A faithful one has the higher.
        questions: The question that each text answers, or None.
        output: The folder to write, which can then be named as a judge.
        train: False only chooses the cut, and needs no torch.
        held_out: The share of the answers that is kept from training, to measure it.
        passes: How often each example is seen. The default is up to 3, the fewer there are.
        learning_rate: At its highest.
        seed: Chooses the held-out answers, and the order of training.
        positive_from: Ratings from this value up count as yes, and the others as no.
        progress: Is called with a line of text for each step.
    """
    plan, show = Plan(train, held_out, passes, learning_rate, seed), as_progress(progress)
    gold = read_labels(labels, positive_from, True, "faithful and unfaithful answers")
    method, answers = checking_method(nlp), list(each_answer(texts, sources, questions))
    if len(answers) != len(gold):
        raise InputError(
            f"Each text needs one label, and got {len(answers)} texts and {len(gold)} labels."
        )
    rows = LabelledAnswers(nlp, method, answers, gold)
    return Tuner(rows, method.any_judge, plan, show).run(output)
