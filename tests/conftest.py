import gc

import pytest
import spacy

from spacy_structsim import load

# This import also turns ONNX Runtime's telemetry off, for every test and its processes.
from spacy_structsim.models.cxx_runtime import share_cxx_runtime

share_cxx_runtime()  # some tests import USearch before any model is made
gc.set_threshold(50_000)  # at the default, each pipeline that is loaded sets off full collections


def pytest_collection_finish():
    gc.freeze()  # all that the tests import


@pytest.fixture(scope="session")
def plain_nlp():
    """en_core_web_sm as it comes, less NER. Do not add components to it."""
    return spacy.load("en_core_web_sm", exclude=["ner"])


@pytest.fixture(scope="session")
def make_nlp(plain_nlp):
    """Make a pipeline cheaply, from the shared parser: `make_nlp(method="grammar_matrix")`.

    `struct_sim` gets the settings. Other components are given by name, with their configs.
    """

    def make(components=None, **settings):
        nlp = type(plain_nlp)(plain_nlp.vocab, create_tokenizer=lambda _: plain_nlp.tokenizer)
        for name in plain_nlp.pipe_names:
            nlp.add_pipe(name, source=plain_nlp)
        for name, config in (components or {"struct_sim": settings}).items():
            nlp.add_pipe(name, config=config)
        return nlp

    return make


@pytest.fixture(scope="session")
def nlp():
    """`load` at its defaults. `make_nlp` has spaCy's components as they come."""
    return load()
