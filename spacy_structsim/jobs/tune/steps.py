"""Train if there are labels enough; failing that, try a new cut alone; write what helped."""

import math
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from numbers import Integral, Real
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

import numpy as np

from spacy_structsim.atomic import write_folder
from spacy_structsim.errors import InputError, MissingDependencyError, SettingsError
from spacy_structsim.jobs.arguments import Progress, as_count
from spacy_structsim.jobs.tune.measure import Outcomes, compared, passes_unseen, shifted_cut
from spacy_structsim.jobs.tune.output import checked_output, workspace
from spacy_structsim.jobs.tune.results import Trial, TuneResult
from spacy_structsim.jobs.tune.rows import LabelledRows
from spacy_structsim.jobs.tune.split import FEWEST_OF_A_CLASS, Split, fewest_of_a_class, split_of
from spacy_structsim.models.adapter import ADAPTER
from spacy_structsim.models.cuts import TUNING
from spacy_structsim.models.judge import OnnxJudge
from spacy_structsim.models.tokens import Subwords
from spacy_structsim.training.examples import Example, fitting

__all__ = ["Plan", "Tuner"]

Item = TypeVar("Item")

_FEWEST, _FEWEST_TO_TRAIN = 20, 80  # labels
_SEEN, _MOST_PASSES = 500, 3  # few examples are passed over again, until so many have been seen
_MOST_REPEATS = 3  # of an example with the rarer label, in one pass


@dataclass(frozen=True)
class Plan:
    """The settings of `tune`, checked."""

    train: bool
    held_out: float
    passes: int | None
    learning_rate: float
    seed: int

    def __post_init__(self) -> None:
        share, rate = self.held_out, self.learning_rate
        if not isinstance(self.train, bool):
            raise SettingsError(f"train must be True or False, not {self.train!r}.")
        if not isinstance(share, Real) or not 0.05 <= share <= 0.5:
            raise SettingsError(f"The held-out share must be from 0.05 to 0.5, not {share!r}.")
        if not isinstance(rate, Real) or not 0 < rate <= 0.1:
            raise SettingsError(f"The learning rate must be over 0 and up to 0.1, not {rate!r}.")
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**32:
            raise SettingsError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed!r}.")
        if self.passes is not None:
            as_count(self.passes, "passes")


class Tuner:
    """One run, which starts from `judge`."""

    def __init__(self, rows: LabelledRows, judge: Any, plan: Plan, progress: Progress) -> None:
        if not (isinstance(judge, OnnxJudge) and judge.is_tuned):
            raise SettingsError(
                f"tune starts from the default judge, or from a folder that it wrote, and "
                f"{judge.name!r} is neither. Leave the judge unset, or use `fit` for this one."
            )
        self._rows, self._judge, self._plan, self._show = rows, judge, plan, progress
        self._notes: list[str] = []
        self._outcomes: dict[OnnxJudge, dict[int, tuple[float, float]]] = {}

    def run(self, output: Any) -> TuneResult:
        """Write the folder `output`, whether or not anything helped."""
        rows, folder, judge = self._rows, checked_output(output), self._judge
        whole, trials = self._whole(), []
        with workspace(folder) as place:
            if (split := self._split()) and (trained := self._train(split, place)):
                trials.append(self._trial(split, trained))
                if trials[0].helped:
                    judge = trained
                elif trained.files.adapted_digest != judge.files.adapted_digest:
                    from spacy_structsim.models.graph_cache import built_graph  # it imports onnx

                    shutil.rmtree(built_graph(trained.files).parent, ignore_errors=True)
            if judge is self._judge:
                trials.append(self._trial(whole, judge))
            result = TuneResult(rows.name, len(rows.labels), tuple(trials), tuple(self._notes))
            cuts = self._judge.cuts
            if trials[-1].helped:
                cuts = cuts._replace(**{rows.cut: trials[-1].cut})
            files = {ADAPTER: judge.files.tuned[ADAPTER], TUNING: cuts.to_json(result.to_dict())}
            write_folder(checked_output(folder), files)
        return result

    def _whole(self) -> Split:
        """With no training, every row can be measured."""
        labels, name = self._rows.labels, self._rows.name
        if len(labels) < _FEWEST or fewest_of_a_class(labels) < FEWEST_OF_A_CLASS:
            raise InputError(
                f"Tuning needs at least {_FEWEST} {name}, and {FEWEST_OF_A_CLASS} with each label. "
                f"There are {labels.sum():,.0f} with yes and {(1 - labels).sum():,.0f} with no. "
                "Label more: a few hundred work well."
            )
        if split := split_of(self._rows.keys(), labels, 1, int(self._plan.seed)):
            return split
        raise InputError(f"Most of these {name} are copies of one. Label more different ones.")

    def _split(self) -> Split | None:
        """None if there is to be no training."""
        rows, plan = self._rows, self._plan
        if not plan.train:
            return None
        if len(rows.labels) < _FEWEST_TO_TRAIN:
            self._notes.append(f"Too few {rows.name} to train on: that takes {_FEWEST_TO_TRAIN}.")
        elif split := split_of(rows.keys(), rows.labels, plan.held_out, int(plan.seed)):
            return split
        else:
            self._notes.append(f"Too few {rows.name} have the rarer label to train on them.")
        return None

    def _train(self, split: Split, place: Path) -> OnnxJudge | None:
        try:
            from spacy_structsim.training.trainer import Recipe, train
        except MissingDependencyError as error:
            raise MissingDependencyError(
                f"{error}. To set only the cut, use --no-train, or train=False."
            ) from error
        plan, rows = self._plan, np.flatnonzero(~split.held).tolist()
        recipe = Recipe(learning_rate=float(plan.learning_rate), seed=int(plan.seed))
        taught = dict(self._counted(self._rows.examples(rows), len(rows), "Reading"))
        every = list({(*x[:4],): x for row in rows for x in taught[row]}.values())
        examples = fitting(every, Subwords(self._judge.files, 2), recipe.longest)
        if lost := len(every) - len(examples):
            self._notes.append(
                f"{lost:,} of {len(every):,} examples have over {recipe.longest} tokens, and were "
                "not trained on."
            )
        if not (examples := _balanced(examples, recipe.seed)):
            self._notes.append(f"These {self._rows.name} leave too little to train on.")
            return None
        passes = plan.passes or min(_MOST_PASSES, math.ceil(_SEEN / len(examples)))
        self._show(f"Training on {len(examples) * passes:,} examples")
        train(self._judge, examples * passes, place, recipe, self._show)
        return OnnxJudge(place, providers=self._judge.providers, threads=self._judge.threads)

    def _trial(self, split: Split, judge: OnnxJudge) -> Trial:
        rows = np.flatnonzero(split.held).tolist()
        labels, groups = self._rows.labels[rows], split.groups[rows]
        found = self._measured(rows, list(dict.fromkeys([self._judge, judge])))
        old, new = found[0], found[-1]
        before, after = old.margins >= 0, passes_unseen(new, labels, groups)
        figures = compared((old.scores, before), (new.scores, after), labels, groups)
        trained = len(split.held) - len(rows)
        return Trial(trained, len(rows), split.by, shifted_cut(new, labels), figures)

    def _measured(self, rows: list[int], judges: Sequence[OnnxJudge]) -> list[Outcomes]:
        """No judge reads a row twice."""
        known = [self._outcomes.setdefault(judge, {}) for judge in judges]
        new = [row for row in rows if not all(row in x for x in known)]
        for row, outcomes in self._counted(self._rows.outcomes(new, judges), len(new), "Measuring"):
            for own, outcome in zip(known, outcomes, strict=True):
                own[row] = outcome
        tables = (np.array([own[row] for row in rows], float).T for own in known)
        return [
            Outcomes(scores, margins, getattr(judge.cuts, self._rows.cut))
            for judge, (scores, margins) in zip(judges, tables, strict=True)
        ]

    def _counted(self, items: Iterator[Item], total: int, doing: str) -> Iterator[Item]:
        began = monotonic()
        self._show(f"{doing} {total:,} {self._rows.name}")
        for done, item in enumerate(items, 1):
            left = timedelta(seconds=round((monotonic() - began) / done * (total - done)))
            self._show(f"{doing} {done:,} of {total:,} {self._rows.name}: {left} left")
            yield item


def _balanced(examples: list[Example], seed: int) -> list[Example]:
    """Those with the rarer label come again, since most claims of most answers are true."""
    sides = ([x for x in examples if (x.label == "entailment") == side] for side in (True, False))
    rare, common = sorted(sides, key=len)
    if len(rare) < FEWEST_OF_A_CLASS:
        return []
    rounds, rest = divmod(min(len(common), _MOST_REPEATS * len(rare)), len(rare))
    return common + rare * rounds + random.Random(seed).sample(rare, rest)
