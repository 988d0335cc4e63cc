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


def releases(folder=FOLDER):
    return sorted(path for path in folder.iterdir() if path.is_dir())


def read_component(folder):
    return scores(spacy.load(folder / "component", exclude=NOT_OURS))


def scores_under(weights, method="aligned", **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("struct_sim", config={"method": method, method: {"weights": weights, **settings}})
    return scores(nlp)


def v1_scores():
    return scores_under("v1")


def read_weights(folder):
    return scores_under(str(folder / "weights.json"))


def stored_docs(folder):
    docs = DocBin().from_disk(folder / "docs.spacy").get_docs(spacy.blank("en").vocab)
    return dict(zip(PARSES, docs, strict=True))


def read_docs(folder):
    docs = stored_docs(folder)
    return {f"{a} {b}": round(docs[a]._.struct_similarity(docs[b]), 5) for a, b in PAIRS}


def read_index(folder, nlp, name="index"):
    index = Index.from_disk(folder / name, nlp)
    return {
        f"{query} {hit.id!r} {hit.text}": round(hit.score, 5)
        for query in QUERIES
        for hit in index.search(query, k=3)
    }


def read_contextual(folder, nlp):
    return {
        "component": read_component(folder),
        "weights": scores_under(str(folder / "weights.json"), "contextual"),
        "v1": scores_under("v1", "contextual"),
        "v1 without a judge": scores_under("v1", "contextual", judge=None),
        "index": read_index(folder, nlp),
    }


READERS = {"component": read_component, "weights": read_weights, "docs": read_docs}
