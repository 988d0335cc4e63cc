"""What `tune` tried, how each trial did, and what it kept."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

__all__ = ["FIGURES", "Estimate", "Figure", "Trial", "TuneResult"]

FIGURES = {
    "auc": "AUC",
    "balanced_accuracy": "Balanced accuracy",
    "rightly_passed": "Rightly passed",
    "wrongly_passed": "Wrongly passed",
}
_SURE = 0.8  # the share of the resamples in which a figure must rise


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, sign: str) -> str:
        return f"{self.value:{sign}.2f} ({self.low:{sign}.2f} to {self.high:{sign}.2f})"


@dataclass(frozen=True)
class Figure:
    """`rose` is the share of the resamples in which `after` is the higher."""

    before: Estimate
    after: Estimate
    change: Estimate
    rose: float


@dataclass(frozen=True)
class Trial:
    """A new `cut`, for a judge that was trained on `trained` rows, or on none.

    The `figures` are of `measured` rows, which share no `split_by` with those learnt from.
    """

    trained: int
    measured: int
    split_by: str
    cut: float
    figures: Mapping[str, Figure]

    @property
    def helped(self) -> bool:
        """Training must rank better, and decide no worse. A cut alone must decide better."""
        decisions = self.figures["balanced_accuracy"]
        if self.trained:
            return self.figures["auc"].rose >= _SURE and decisions.change.value >= 0
        return decisions.rose >= _SURE


@dataclass(frozen=True, repr=False)
class TuneResult:
    """The `trials` on so many `labels` of a `kind`, "pairs" or "answers". Only the last can have
    been kept. `notes` say what was left out or not tried, and why.
    """

    kind: str
    labels: int
    trials: tuple[Trial, ...]
    notes: tuple[str, ...] = ()

    @property
    def kept(self) -> str:
        """What is new in the folder: "training" with its cut, the "cut" alone, or "nothing"."""
        last = self.trials[-1]
        return "nothing" if not last.helped else "training" if last.trained else "cut"

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON."""
        trials = [{**asdict(trial), "helped": trial.helped} for trial in self.trials]
        head = {"kept": self.kept, "kind": self.kind, "labels": self.labels}
        return {**head, "trials": trials, "notes": list(self.notes)}

    def __repr__(self) -> str:
        return f"TuneResult(kept {self.kept}, from {self.labels:,} {self.kind})"

    def __str__(self) -> str:
        ending = {
            "training": "Tuning helped. The folder has the trained judge and its cut.",
            "cut": "The new cut helped. The folder has it, and the judge as it was.",
            "nothing": "Tuning did not clearly help. The folder has the judge as it was.",
        }
        return "\n\n".join([*self.notes, *map(self._table, self.trials), ending[self.kept]])

    def _table(self, trial: Trial) -> str:
        rows, split = f"{trial.measured:,} {self.kind}", f"split by {trial.split_by}"
        title = f"A new cut alone, cross-validated on {rows}, {split}"
        if trial.trained:
            title = f"Trained on {trial.trained:,}, and measured on another {rows}, {split}"
        lines = [f"{title}:", f"{'95% intervals':<19}{'before':<21}{'after':<21}change"]
        for name, x in trial.figures.items():
            lines.append(f"{FIGURES[name]:<19}{x.before}  {x.after}  {x.change:+}")
        if trial.trained and not trial.helped:
            lines.append("That is no clear gain, so the trained judge is dropped.")
        return "\n".join(lines)
