import json

import pytest
from gensim.models import Word2Vec


@pytest.mark.filterwarnings("ignore:The aligned weights were fitted")
def test_gensim_files_score_as_their_text_does(run):
    model = Word2Vec([["the", "dog", "cat", "barks", "sleeps"]], vector_size=8, min_count=1)
    model.save("v.model")
    model.wv.save("v.kv")
    model.wv.save_word2vec_format("v.txt")
    scores = set()
    for name in ("v.model", "v.kv", "v.txt"):
        texts = "The dog barks.", "The cat sleeps."
        status, out, _ = run("compare", *texts, "--json", "--vectors", name)
        assert status == 0
        scores.add(json.loads(out)["score"])
    assert len(scores) == 1
