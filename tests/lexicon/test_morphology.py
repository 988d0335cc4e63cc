import pytest

from spacy_structsim.lexicon.morphology import lemma_of


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        # WordNet has the word, but as another part of speech.
        ("retries", "NNS", "retry"),
        ("deletes", "NNS", "delete"),
        ("proxies", "VBZ", "proxy"),
        ("sharded", "VBD", "shard"),
        ("blogged", "VBN", "blog"),
        # It has the last part.
        ("subqueries", "NNS", "subquery"),
        ("webhooks", "NNS", "webhook"),
        ("photoshopped", "VBN", "photoshop"),
        ("rerouted", "VBD", "reroute"),
        # It has none of it.
        ("idempotencies", "NNS", "idempotency"),
        ("regexes", "NNS", "regex"),
        ("containerizing", "VBG", "containerize"),
        # It has two verbs, and spelling tells them apart.
        ("tapes", "VBZ", "tape"),
        ("taped", "VBD", "tape"),
        ("tapped", "VBD", "tap"),
        ("planes", "VBZ", "plane"),
        # To cut the ending would leave no word.
        ("unlimited", "VBN", "unlimited"),
        ("incoming", "VBG", "incoming"),
        ("overseas", "NNS", "overseas"),
        ("themselves", "NNS", "themselves"),
        ("surpass", "NNS", "surpass"),
    ],
)
def test_the_lemma_of_a_word_is_a_word(word, tag, lemma):
    assert lemma_of(word, tag) == lemma
