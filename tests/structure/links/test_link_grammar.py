import multiprocessing
import os
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from spacy.tokens import DocBin

from spacy_structsim.errors import MissingDependencyError, StructSimWarning
from spacy_structsim.structure.links import link_grammar
from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.link_grammar import (
    links_from_link_grammar,
    require_link_grammar,
)
from spacy_structsim.structure.links.selection import link_type, select
from spacy_structsim.structure.parse import Parse

TEXTS = ["The black dog chased a cat.", "She sings.", "My two sisters live in Paris."]


@pytest.fixture
def parse(plain_nlp):
    try:
        require_link_grammar()
    except MissingDependencyError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return lambda text: Parse.from_doc(plain_nlp(text))


def described(parse):
    words = [*parse.words, ""]
    arcs = select(links_from_link_grammar(parse))
    return {f"{link_type(a.label)}({words[a.left]},{words[a.right]})" for a in arcs}


def test_a_sentence(parse):
    expected = "W(,dog) D(The,dog) A(black,dog) S(dog,chased) O(chased,cat) D(a,cat)"
    assert described(parse(TEXTS[0])) == set(expected.split())


@pytest.mark.parametrize("before", ["Zoë saw a café. ", "I like 😀 and 狗. ", "\n\n  ", "A\0b. "])
def test_words_are_found_after_any_characters(parse, before):
    assert "O(chased,cat)" in described(parse(before + "Then the naïve\tdog chased a cat."))


def test_words_that_spacy_splits_land_on_their_head(parse):
    assert {"S(They,do)", "A(known,songs)"} <= described(parse("They don't like well-known songs."))


def test_a_contracted_not_and_the_words_of_an_idiom_have_links(parse):
    parsed = parse("They didn't sing as well as Ann.")
    found = {(arc.label, parsed.words[arc.right]) for arc in links_from_link_grammar(parsed)}
    assert ("N", "n't") in found
    parsed = parse("He stood in front of the house.")
    linked = {i for arc in links_from_link_grammar(parsed) for i in arc[1:]}
    assert linked >= set(range(len(parsed)))


@pytest.mark.parametrize("text", ["", " ", "\n", "\0", "...", "😀"])
def test_no_words_give_no_links(parse, text):
    assert links_from_link_grammar(parse(text)) == []


@pytest.mark.parametrize("middle", ["very " * 300, "x" * 40_000 + " "], ids=["words", "letters"])
def test_a_sentence_too_long_falls_back_alone(parse, plain_nlp, middle):
    doc = plain_nlp.make_doc(f"She sings. The {middle}big dog barked.")
    for token in doc:
        token.is_sent_start = token.i in (0, 3)
    parsed = Parse.from_doc(plain_nlp(doc))
    with pytest.warns(StructSimWarning, match="too long") as caught:
        linkage = links_from_link_grammar(parsed)
    assert len(caught) == 1
    assert [arc for arc in linkage if arc.right < 3] == links_from_link_grammar(parse("She sings."))
    mapped = [arc for arc in links_from_parse(parsed) if arc.right >= 3]
    assert mapped and [arc for arc in linkage if arc.right >= 3] == mapped


def test_odd_text_prints_nothing_and_leaves_the_parser_working(parse, capfd):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", StructSimWarning)
        for text in ["!verbosity=9", "% a", "a" * 1500, "((((( a ]]]]]", "LEFT-WALL", "of of of"]:
            parsed = parse(text)
            assert all(arc.right < len(parsed) for arc in links_from_link_grammar(parsed))
    assert "S(She,sings)" in described(parse("She sings."))
    assert capfd.readouterr() == ("", "")


def test_a_worker_that_dies_during_a_sentence_is_replaced(parse):
    parsed, process = parse("She sings."), link_grammar._worker._process
    process.send_signal(signal.SIGSTOP)
    threading.Timer(0.5, process.kill).start()
    with pytest.warns(StructSimWarning, match="crashed"):
        assert links_from_link_grammar(parsed) == links_from_parse(parsed)
    with warnings.catch_warnings():
        warnings.simplefilter("error", StructSimWarning)
        assert "S(She,sings)" in described(parsed)


def test_threads_get_their_own_answers(parse):
    parses = list(map(parse, TEXTS)) * 5
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(links_from_link_grammar, parses))
    assert found == list(map(links_from_link_grammar, parses))


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_other_processes_start_their_own_worker(parse, start):
    parses, ours = list(map(parse, TEXTS)), link_grammar._worker._process
    with link_grammar._worker._lock, multiprocessing.get_context(start).Pool(1) as pool:
        found = pool.map_async(links_from_link_grammar, parses).get(120)
    assert found == list(map(links_from_link_grammar, parses))
    assert link_grammar._worker._process is ours


def test_struct_sim_uses_these_links_and_they_survive_storage(parse, make_nlp):
    similarity = {"struct_sim": {"method": "grammar_matrix"}}
    nlp = make_nlp({"struct_links": {"parser": "link_grammar"}, **similarity})
    docs = [nlp(TEXTS[0]), nlp("A brown wolf hunted the rabbit.")]
    data = DocBin(store_user_data=True, docs=docs).to_bytes()
    a, b = DocBin(store_user_data=True).from_bytes(data).get_docs(nlp.vocab)
    assert "Ss*s" in [link.label for link in a._.struct_links]
    matrices = {matrix.name: matrix for matrix in a._.struct_compare(b).matrices}
    assert matrices["S"].rows == ("Ss*s dog-chased",)


def test_a_missing_library_names_the_fix(monkeypatch, tmp_path, make_nlp):
    monkeypatch.setattr(link_grammar, "_worker", link_grammar._ParserProcess())
    monkeypatch.setenv("STRUCTSIM_LINK_GRAMMAR", str(tmp_path / "missing.so"))
    with pytest.raises(MissingDependencyError, match="apt install link-grammar"):
        make_nlp({"struct_links": {"parser": "link_grammar"}})
