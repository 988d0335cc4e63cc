"""The cache that each release stored still answers."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from spacy_structsim import StructSimError
from spacy_structsim.integrations.langchain import StructSimCache
from tests.promises import sample_cache, samples


@pytest.fixture(params=samples.releases(sample_cache.FOLDER), ids=lambda path: path.name)
def path(request, tmp_path):
    return shutil.copy(request.param / "cache.sqlite", tmp_path)


def test_a_stored_cache_answers_its_prompts_and_their_rewordings(nlp, path):
    cache, model = StructSimCache(nlp, path), sample_cache.MODEL
    for prompt_for, generations in sample_cache.ENTRIES:
        assert cache.lookup(prompt_for(sample_cache.REQUEST), model) == generations
        assert cache.lookup(prompt_for("How can I cancel order 7?"), model) == generations
        assert cache.lookup(prompt_for("How do I cancel order 8?"), model) is None


def test_a_later_format_asks_for_an_upgrade(nlp, path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("pragma user_version = 99")
    with pytest.raises(StructSimError, match="Upgrade spacy-structsim"):
        StructSimCache(nlp, path)
