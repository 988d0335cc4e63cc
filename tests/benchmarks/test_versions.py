"""`diff`'s floors, on the model-labelled documents that the repository holds.

Their rewordings are free ones, of which `aligned` can prove few.
"""

import pytest

from benchmarks.versions import CASES, measure, measure_edits, written_document


@pytest.mark.parametrize(("method", "least_quiet"), [("aligned", 0.05), ("contextual", 0.55)])
def test_floors(make_nlp, method, least_quiet):
    document = written_document(CASES / "versions" / "contract.txt")
    found = measure(make_nlp(method=method), [document], "edit")
    assert (found["changed"] + found["removed"]) / 2 >= 0.95
    assert (found["kept"], found["added"]) == (0, 1)
    assert 1 - found["reworded"] >= least_quiet


def test_small_edits(nlp):
    found = measure_edits(nlp, CASES / "edits.jsonl")
    flagged, quiet = (right / total for right, total in found.values())
    assert flagged >= 0.95 and quiet >= 0.85
