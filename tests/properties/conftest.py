import json

import pytest

from spacy_structsim.pipeline.settings import METHODS


@pytest.fixture(params=METHODS)
def method(request):
    return request.param


@pytest.fixture(scope="session")
def sim(nlp):
    return nlp.get_pipe("struct_sim")


@pytest.fixture(scope="session")
def check_pair():
    """Assert all that is promised of any two texts, and give their comparison."""

    def check(a, b, method):
        comparison = a._.struct_compare(b, method)
        score = pytest.approx(comparison.score, abs=1e-6)
        assert all(0 <= x <= 1 for x in (comparison.score, *comparison.coverage)), (a, b)
        assert b._.struct_similarity(a, method) == score, (a, b)
        if method == "aligned":
            costs = [difference.cost for difference in comparison.differences]
            assert 1 - sum(costs) == score, (a, b)
            assert min(costs, default=0) >= 0, (a, b)
        json.dumps(comparison.to_dict(), allow_nan=False)
        for view in (str(comparison), comparison.to_html()):
            assert b"\0" not in view.encode()
        return comparison

    return check


@pytest.fixture(scope="session")
def check_structure():
    """Assert that every view of a text's structure can be made."""

    def check(text):
        drs = text._.struct_drs
        assert json.loads(json.dumps(drs.to_dict(), allow_nan=False))["text"] == text[:].text
        for view in (str(drs), repr(drs), drs._repr_html_(), drs.to_clauses(), drs.to_penman()):
            assert b"\0" not in view.encode()
        inside = {token.i for token in text}
        assert {relation.head.i for relation in text._.struct_relations} <= inside
        assert {link.right.i for link in text._.struct_links} <= inside

    return check
