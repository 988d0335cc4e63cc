"""A folder from `tune`, and a pipeline that carries it. The adapter has rank 1, to be small."""

import csv
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

import spacy_structsim
from spacy_structsim.models.cuts import TUNING, Cuts
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.examples import Example
from tests.promises.samples import NOT_OURS

FOLDER = Path(__file__).resolve().parent / "stored_tuned"
LABELLED = Path(__file__).resolve().parents[2] / "examples/labelled.csv"


def under(judge):
    nlp = spacy.blank("en")
    nlp.add_pipe("struct_sim", config={"method": "contextual", "contextual": {"judge": str(judge)}})
    return nlp


def write(folder):
    from spacy_structsim.training.trainer import Recipe, train

    folder.mkdir(parents=True)  # never over an earlier release's
    os.chdir(folder)
    with LABELLED.open(encoding="utf-8") as file:
        a, b, labels = zip(
            *((x["a"], x["b"], int(x["label"])) for x in csv.DictReader(file)), strict=True
        )
    with TemporaryDirectory() as start:
        examples = [Example(a[0], b[0], same=1.0)]
        train(OnnxJudge(STOCK_JUDGE), examples, Path(start), Recipe(rank=1, frozen=0.9))
        Path(start, TUNING).write_bytes(Cuts(0.5, -3).to_json({}))  # so that there is a cut to mend
        nlp = spacy_structsim.load(contextual={"judge": start})
        print(spacy_structsim.tune(nlp, a, b, labels, output="tuned"))
    under("./tuned").to_disk("component", exclude=NOT_OURS)
    Path("tuned").rename("judge")  # the component must do without its folder
