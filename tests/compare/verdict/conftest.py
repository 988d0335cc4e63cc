import pytest

from spacy_structsim import Index, dedupe, diff, score
from spacy_structsim.integrations import veto


@pytest.fixture(scope="session", params=["aligned", "contextual"])
def either(request, make_nlp):
    return make_nlp(method=request.param, aligned={"synonyms": [["rig", "computer"]]})


def _found(nlp, a, b):
    index = Index(nlp)
    index.add([a])
    return any(hit.verdict == "same" for hit in index.search(b))


JOBS = {
    "compare": lambda nlp, a, b: nlp(a)._.struct_compare(nlp(b)).verdict == "same",
    "score": lambda nlp, a, b: next(score(nlp, [b], [a])).verdict == "same",
    "dedupe": lambda nlp, a, b: len(dedupe(nlp, [a, b]).texts) == 1,
    "diff": lambda nlp, a, b: not diff(nlp, a, b).flagged,
    "cache": lambda nlp, a, b: veto(nlp, a, b) is None,
    "search": _found,
}


@pytest.fixture
def jobs_that_pass(either):
    """The jobs that take two texts for the same."""
    return lambda a, b: {name for name, is_same in JOBS.items() if is_same(either, a, b)}


@pytest.fixture
def every_job():
    return set(JOBS)
