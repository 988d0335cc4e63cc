"""A pipeline that already has an entity ruler, merged tokens and a text classifier."""

import pytest
import spacy
from spacy.training import Example

import spacy_structsim

SAME = [
    ("Acme Labs bought Globex Bank.", "Globex Bank was bought by Acme Labs."),
    ("The old dog chased the young man.", "The young man was chased by the old dog."),
    ("The nurse gave 500 mg of aspirin.", "The nurse gave 0.5 g of aspirin."),
    ("She bought three apples.", "She bought 3 apples."),
    ("It costs $5 million.", "It costs 5,000,000 dollars."),
    ("We meet on March 3, 2021.", "We meet on 3 March 2021."),
]
CONFLICTS = [
    ("role_swap", "Acme Labs bought Globex Bank.", "Globex Bank bought Acme Labs."),
    ("role_swap", "The old dog bit the young man.", "The young man bit the old dog."),
    ("direction", "Ann flew from New York to San Diego.", "Ann flew from San Diego to New York."),
    ("number", "Mary Smith paid 500 dollars.", "Mary Smith paid 50 dollars."),
    ("number", "She bought three apples.", "She bought four apples."),
    ("number", "The old man's two dogs barked.", "The old man's five dogs barked."),
    ("negation", "No students passed the exam.", "The students passed the exam."),
    ("antonym", "The dog bit the young man.", "The dog bit the old man."),
    ("substitution", "He ran at least five miles.", "He ran at most five miles."),
]


@pytest.fixture(scope="module")
def whole():
    nlp = spacy.load("en_core_web_sm")
    patterns = [{"label": "ORG", "pattern": name} for name in ("Acme Labs", "Globex Bank")]
    nlp.add_pipe("entity_ruler", before="ner").add_patterns(patterns)
    nlp.add_pipe("merge_entities")
    nlp.add_pipe("merge_noun_chunks")
    example = Example.from_dict(nlp.make_doc("Buy now"), {"cats": {"trade": 1, "other": 0}})
    nlp.add_pipe("textcat").initialize(lambda: [example], nlp=nlp)
    nlp.add_pipe("struct_sim")
    return nlp


@pytest.fixture(params=[[], ["merge_noun_chunks"]], ids=["chunks", "entities"])
def busy(request, whole):
    with whole.select_pipes(disable=request.param):
        yield whole


def test_roles_are_on_the_merged_tokens_and_other_annotations_stay(busy):
    doc = busy("Acme Labs bought Globex Bank.")
    roles = {role.name: role.dependent for role in doc._.struct_relations}
    assert roles == {"agent": doc[0], "theme": doc[2]}
    assert [entity.text for entity in doc.ents] == [doc[0].text, doc[2].text]
    assert set(doc.cats) == {"trade", "other"}


@pytest.mark.parametrize(("a", "b"), SAME)
def test_other_wordings_are_the_same(busy, a, b):
    assert busy(a).similarity(busy(b)) > 0.95


@pytest.mark.parametrize(("kind", "a", "b"), CONFLICTS)
def test_conflicts_are_found_and_point_into_the_users_docs(busy, kind, a, b):
    x, y = busy(a), busy(b)
    found = x._.struct_compare(y)
    assert found.score == pytest.approx(y.similarity(x)) and found.score < 0.75
    assert found.differences[0].kind == kind
    for item in (found, found.differences[0], *found.matches):
        assert item.a.doc is x and item.b.doc is y
    assert found.differences[0].a.text in str(found) and kind[:4] in found.to_html()


@pytest.mark.parametrize("method", ["aligned", "relation_coverage", "grammar_matrix"])
def test_sentences_score_as_docs_do(busy, method):
    texts = ["The old dog bit a young man.", "The young cat bit three boys."]
    sim, spans = busy.get_pipe("struct_sim"), list(busy(" ".join(texts)).sents)
    expected = sim.compare(*busy.pipe(texts), method).score
    assert 0 < expected < 1
    assert sim.matrix(spans, spans, method)[0, 1] == pytest.approx(expected, abs=1e-5)


def test_the_jobs_run(busy):
    texts = ["The old man sold three apples.", "The old man sold four apples."]
    index = spacy_structsim.Index(busy)
    index.add(texts)
    assert [hit.id for hit in index.search("The old man sold 4 apples.")] == [1, 0]
    claims = "Three apples were sold by the old man. The old man sold nine apples."
    found = spacy_structsim.check(busy, claims, "The young girl sang. " + texts[0])
    assert [claim.status for claim in found.claims] == ["supported", "contradicted"]
