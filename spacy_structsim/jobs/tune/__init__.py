"""Tune the judge on a user's labels: hold some back, train, choose the cut, and keep what helped.

pairs.py, answers.py   each kind of `rows.py`, as examples and as outcomes under a judge
claims.py              which claims of an answer its label speaks of
split.py               which rows are held back
measure.py             the cut, and the figures before and after
steps.py               those in order, into the folder of `output.py`
job.py                 the public functions
"""

from spacy_structsim.jobs.tune.job import tune, tune_check
from spacy_structsim.jobs.tune.results import TuneResult

__all__ = ["TuneResult", "tune", "tune_check"]
