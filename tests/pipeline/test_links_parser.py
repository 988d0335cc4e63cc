"""A Doc remembers which parser found its links."""

import pytest
from spacy.tokens import Doc

from spacy_structsim.errors import MissingDependencyError
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.resolving import resolve_pair
from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.link_grammar import links_from_link_grammar
from spacy_structsim.structure.parse import Parse

TEXT = "The old man who sold us the boat has been living in New York since then."


@pytest.fixture(scope="module")
def linked(make_nlp):
    try:
        return make_nlp(
            {"struct_links": {"parser": "link_grammar"}, "struct_sim": {"method": "grammar_matrix"}}
        )
    except MissingDependencyError:
        pytest.skip("Link Grammar is not installed")


def assert_by_link_grammar(passage):
    parse = Parse.from_doc(passage.doc)
    assert passage.linkage == links_from_link_grammar(parse) != links_from_parse(parse)


def test_copied_and_stale_links_are_by_the_same_parser(linked):
    doc = Doc(linked.vocab).from_bytes(linked(TEXT).to_bytes())
    assert_by_link_grammar(DocPassage(doc))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[12:14])
    assert_by_link_grammar(DocPassage(doc))


def test_a_bare_doc_takes_the_other_docs_parser(linked, plain_nlp):
    assert_by_link_grammar(resolve_pair(plain_nlp(TEXT), linked("A dog barks."))[1])


def test_a_later_component_replaces_the_links(linked):
    doc = linked.create_pipe("struct_links")(linked(TEXT))
    assert DocPassage(doc.copy()).linkage == links_from_parse(Parse.from_doc(doc))
