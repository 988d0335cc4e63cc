"""How `tune` splits rows, chooses a cut and measures. tests/training has the job as a whole."""

import numpy as np
import pytest

from spacy_structsim.jobs.tune.measure import Outcomes, compared, passes_unseen, shifted_cut
from spacy_structsim.jobs.tune.split import split_of

LABELS = np.arange(100) % 2 * 1.0
ALONE = np.arange(100)


def test_rows_that_share_anything_stay_on_one_side():
    keys = [[k // 5, k // 5 + 1] if k // 5 % 2 == 0 else [k // 5] for k in range(100)]
    by, groups, held = split_of({"source": keys}, LABELS, 0.3, 0)
    assert (by, len(set(groups)), held.sum()) == ("source", 10, 30)
    ours, theirs = ({x for k in np.flatnonzero(side) for x in keys[k]} for side in (held, ~held))
    assert not ours & theirs
    assert (split_of({"source": keys}, LABELS, 0.3, 1).held != held).any()


def test_a_source_that_all_rows_share_gives_way_to_the_next_key():
    ways = {"source": [["manual", k] for k in range(100)], "answer": [[k] for k in range(100)]}
    assert split_of(ways, LABELS, 0.3, 0).by == "answer"
    assert split_of(ways, 1.0 * (ALONE < 9), 0.3, 0) is None  # too few for both sides


def test_the_cut_lies_between_the_labels_however_rare_one_is():
    for labels in (LABELS, 1.0 * (ALONE < 10)):
        margins = np.where(labels, -1.0, -4.0)
        assert shifted_cut(Outcomes(margins, margins, 1.0), labels) == pytest.approx(3.5, abs=0.1)


def test_rows_that_no_cut_can_change_do_not_move_it():
    margins = np.full(100, -np.inf)
    assert shifted_cut(Outcomes(margins, margins, 0.5), LABELS) == 0.5


def test_no_row_is_decided_by_a_cut_that_saw_its_group():
    groups, margins = ALONE // 50, np.where(LABELS, 1.0, -1.0) + np.where(ALONE < 50, 2, -2)
    passes = passes_unseen(Outcomes(margins, margins, 0.0), LABELS, groups)
    assert passes.tolist() == (groups == 0).tolist()  # each group's cut is wrong for the other


def test_intervals_are_wider_where_rows_go_together():
    passes = (LABELS == 1) == (ALONE < 70)
    sides = (np.zeros(100), np.zeros(100, bool)), (1.0 * passes, passes)
    alone, grouped = (
        compared(*sides, LABELS, x)["balanced_accuracy"] for x in (ALONE, ALONE // 10)
    )
    assert (alone.before.value, alone.after.value, alone.change.value) == (0.5, 0.7, 0.2)
    assert alone.after.high - alone.after.low == pytest.approx(2 * 1.96 * 0.0021**0.5, rel=0.15)
    assert grouped.after.low < alone.after.low and grouped.rose < alone.rose
