"""Open the stored samples as a user would, and score with them."""

from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_structsim import Index
from tests.promises.sample_texts import PAIRS, PARSES, scores

FOLDER = Path(__file__).resolve().parent / "stored"
CONTEXTUAL = FOLDER.with_name("stored_contextual")
NOT_OURS = ["tokenizer", "vocab"]
QUERIES = ["The man was bitten by the dog.", "Ann sold 3 notebooks."]
TEXTS = {
    "bite": "The dog bit the man.",
    "swap": "The man bit the dog.",
    7: "Ann sold three laptops.",
    "again": "The dog bit the man.",
    "café": "The café does not open on Sundays.",
}
SYNONYMS = {"synonyms": [["laptop", "notebook"]]}  # of the saved pipeline
TERM_WEIGHTS = {"term_weights": {"tall": 3}}  # of the Docs


def releases(folder=FOLDER):
    return sorted(path for path in folder.iterdir() if path.is_dir())


def read_component(folder):
    return spacy.load(folder / "component", exclude=NOT_OURS)


def scores_under(weights, method="aligned", **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("struct_sim", config={"method": method, method: {"weights": weights, **settings}})
    return scores(nlp)


def read_weights(folder, method="aligned", **settings):
    return scores_under(str(folder / "weights.json"), method, **settings)


def stored_docs(folder):
    docs = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab)
    return dict(zip(PARSES, docs, strict=True))


def read_docs(folder):
    docs = stored_docs(folder)
    return {f"{a} {b}": round(docs[a]._.struct_similarity(docs[b]), 5) for a, b in PAIRS}


def new_index(nlp):
    index = Index(nlp)
    index.add(list(TEXTS.values()), list(TEXTS))
    return index


def hits(index):
    return {
        (query, hit.id, hit.text, hit.group, hit.data): hit.score
        for query in QUERIES
        for hit in index.search(query, k=len(TEXTS))
    }
