"""What was stored with a setting still opens once that value has become the default."""

import pytest

from spacy_structsim import Index, StructSimError
from spacy_structsim.papers.relation_coverage import RelationCoverage

TEXTS = ["A hammer is a tool.", "A saw is a tool."]


@pytest.fixture
def stored(make_nlp, monkeypatch, tmp_path):
    """A Doc, and an index in `tmp_path`, as a release made them in which `copula` was on."""
    with monkeypatch.context() as patch:
        patch.setitem(RelationCoverage.__init__.__kwdefaults__, "copula", True)
        nlp = make_nlp(method="relation_coverage", relation_coverage={"copula": False})
        index = Index(nlp)
        index.add(TEXTS)
        index.to_disk(tmp_path / "index")
        return nlp(TEXTS[0]).copy()


def test_an_index_opens_unless_the_value_differs(stored, make_nlp, tmp_path):
    index = Index.from_disk(tmp_path / "index", make_nlp(method="relation_coverage"))
    assert [hit.text for hit in index.search(TEXTS[1])] == TEXTS[::-1]
    other = make_nlp(method="relation_coverage", relation_coverage={"copula": True})
    with pytest.raises(StructSimError, match="copula was False and is True"):
        Index.from_disk(tmp_path / "index", other)


def test_a_doc_meets_those_of_today(stored, make_nlp):
    a, b = make_nlp(method="relation_coverage").pipe(TEXTS)
    assert (
        stored.user_data["spacy_structsim"]["settings"]
        != a.user_data["spacy_structsim"]["settings"]
    )
    assert stored._.struct_similarity(b) == a._.struct_similarity(b)
