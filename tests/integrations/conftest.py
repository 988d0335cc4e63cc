import pytest


@pytest.fixture(scope="session")
def contextual_nlp(make_nlp):
    return make_nlp(method="contextual")


@pytest.fixture(params=["nlp", "contextual_nlp"], ids=["aligned", "contextual"])
def each_nlp(request):
    return request.getfixturevalue(request.param)
