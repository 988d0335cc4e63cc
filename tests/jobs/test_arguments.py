import pandas as pd
import pytest

from spacy_structsim import Index, check_many, dedupe, diff
from spacy_structsim.errors import ArgumentTypeError

TEXTS = ["A dog ran.", "It rains."]


@pytest.mark.parametrize("dtype", [object, "string"])
@pytest.mark.parametrize("empty", [None, float("nan"), pd.NA])
def test_every_job_reads_an_empty_cell_as_none(nlp, dtype, empty):
    column, index = pd.Series(["pets", empty], dtype=dtype), Index(nlp)
    index.add(TEXTS, groups=column, data=column)
    hits = [index.search(text, 1)[0] for text in TEXTS]
    assert [(hit.group, hit.data) for hit in hits] == [("pets", "pets"), (None, None)]
    assert all(result.supported for result in check_many(nlp, TEXTS, TEXTS, column))
    assert dedupe(nlp, column, keep_blank=True).blank == 1


def test_every_job_refuses_progress_that_is_no_function(nlp):
    for job in (
        lambda: dedupe(nlp, TEXTS, progress=True),
        lambda: diff(nlp, *TEXTS, progress=True),
        lambda: Index(nlp).add(TEXTS, progress=True),
    ):
        with pytest.raises(ArgumentTypeError, match="such as print"):
            job()
