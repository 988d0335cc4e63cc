import pytest
import spacy
from spacy.attrs import DEP, HEAD, LEMMA, ORTH, SPACY, TAG
from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim import clean
from spacy_structsim.errors import InputError
from spacy_structsim.pipeline.parsing import length_fault, parse, tokenize
from spacy_structsim.pipeline.storage import KEY, MAX_SENTENCE

SENTENCES = "The courier didn't bring parcel {} today. Ann Lee paid for it in March. "


@Language.factory("test_lengths")
class Lengths:
    """Notes how many tokens each Doc has as it passes."""

    def __init__(self, nlp, name):
        self.seen = []

    def __call__(self, doc):
        self.seen.append(len(doc))
        return doc


@pytest.fixture
def watched(make_nlp):
    nlp = make_nlp()
    return nlp, nlp.add_pipe("test_lengths", first=True).seen


def test_a_long_text_is_parsed_in_blocks_as_it_would_be_whole(watched):
    nlp, seen = watched
    text = "".join(SENTENCES.format(i) for i in range(400)).strip()
    before, doc, after = parse(nlp, map(clean, ["It rains.", text, "It snows."]))
    assert (before.text, doc.text, after.text) == ("It rains.", text, "It snows.")
    assert max(seen) <= MAX_SENTENCE + 100 < len(doc)
    assert "structure" in doc.user_data[KEY]
    whole = nlp(text)
    columns = [ORTH, SPACY, LEMMA, TAG, DEP, HEAD]
    assert doc.to_array(columns).tolist() == whole.to_array(columns).tolist()


def test_blocks_end_where_the_parser_ends_a_sentence_and_may_have_merged_tokens(make_nlp):
    nlp = make_nlp({"merge_noun_chunks": {}, "struct_drs": {}})
    text = ("the old cat sat. " * 1100).strip()
    (doc,) = parse(nlp, [clean(text)])
    assert doc.text == text
    assert [token.text for token in doc] == ["the old cat", "sat", "."] * 1100


@pytest.mark.parametrize(
    ("text", "fault", "blocks"),
    [
        ("The cat sat down. " * 40_001, "has over 200,000 tokens", 0),
        ("The cat sat down. " * 40_000, None, 0),
        (("=" * 450 + " ") * 400, "has a sentence of over 5,000 tokens", 1),
        ("The cat sat down. " * 9000 + "Buffalo " * 20_000, "has a sentence of over", 1),
        ("buffalo " * MAX_SENTENCE, None, 0),
    ],
    ids=["too many", "just enough", "symbols", "late", "longest sentence"],
)
def test_limits_are_checked_with_little_parsing(watched, text, fault, blocks):
    nlp, seen = watched
    found = length_fault(nlp, text)
    assert found.startswith(fault) if fault else found is None
    assert len(seen) == blocks


def test_an_unchecked_text_is_refused_too(nlp):
    with pytest.raises(InputError, match=r"over 5,000 tokens.*Split it"):
        next(parse(nlp, [clean("buffalo " * 6000)]))


def test_a_very_long_run_of_symbols_is_a_token_to_a_piece(plain_nlp):
    text = "Before it " + "=" * 601 + " and after."
    doc = tokenize(plain_nlp, text)
    assert doc.text == text
    assert [x.text for x in doc] == ["Before", "it", *["=" * 50] * 12, "=", "and", "after", "."]


def test_a_sentence_starts_at_each_list_item(plain_nlp):
    (doc,) = parse(plain_nlp, [clean("Bring:\n- red apples\n- and pears")])
    assert [sentence.text for sentence in doc.sents] == ["Bring:", "red apples.", "and pears"]


def test_a_tokenizer_that_parses_keeps_its_sentences():
    nlp = spacy.blank("en")
    words, deps = ["Stop", ".", "Go"], ["root", "punct", "parataxis"]
    nlp.tokenizer = lambda text: Doc(
        nlp.vocab, words, [False, True, False], heads=[0] * 3, deps=deps
    )
    (doc,) = parse(nlp, [clean("Stop\n\nGo")])
    assert [sentence.text for sentence in doc.sents] == ["Stop. Go"]
