"""Record what each method says of the regression pairs. Review the diff before you commit it.

python -m tests.regression.record

pairs.jsonl     model-written pairs with their parses, so that no parser decides a result
results.jsonl   a line for each pair: score, coverages, verdict and differences, by method
"""

import json
from pathlib import Path

import spacy
from spacy.tokens import Doc

FOLDER = Path(__file__).resolve().parent
METHODS = ("aligned", "relation_coverage", "grammar_matrix")
SETTINGS = {"aligned": {"antonyms": [["staging", "production"]]}}


def read_lines(name):
    return list(map(json.loads, (FOLDER / name).read_text("utf-8").splitlines()))


def write_lines(name, items):
    lines = (json.dumps(item, ensure_ascii=False) + "\n" for item in items)
    (FOLDER / name).write_text("".join(lines), "utf-8")


def component():
    return spacy.blank("en").add_pipe("struct_sim", config=SETTINGS)


def pairs():
    vocab = spacy.blank("en").vocab
    return [[_doc(vocab, parse) for parse in pair] for pair in read_lines("pairs.jsonl")]


def _doc(vocab, parse):
    columns = {name: column.split() for name, column in parse.items()}
    numbers = {name: list(map(int, columns[name])) for name in ("heads", "spaces")}
    return Doc(vocab, **{**columns, **numbers})


def results():
    struct_sim = component()
    return [
        {"pair": [a.text, b.text], **{x: _result(struct_sim.compare(a, b, x)) for x in METHODS}}
        for a, b in pairs()
    ]


def _result(found):
    def bounds(span):
        return span and [span.start, span.end]

    differences = [[x.kind, bounds(x.a), bounds(x.b), round(x.cost, 4)] for x in found.differences]
    numbers = [round(float(x), 4) for x in (found.score, *found.coverage)]
    return [*numbers, found.verdict, sorted(differences, key=lambda x: str(x[:3]))]


if __name__ == "__main__":
    write_lines("results.jsonl", results())
