import json
import warnings

import pytest

from spacy_structsim import StructSimError, StructSimWarning
from spacy_structsim.cli.options import Pipeline

THINGS = ["car", "door", "house", "shirt", "boat", "chair"]
THINGS += ["box", "lamp", "wall", "bag", "cup", "hat"]
TABLE = "first;second;same\n" + "".join(
    f"The {x} is red.;The {x} is green.;yes\nThe {x} is red.;A {x} fell.;no\n" for x in THINGS
)


@pytest.fixture(autouse=True)
def pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text(TABLE)


def test_fitting_for_other_vectors_silences_the_warning(run, tmp_path):
    words = [*THINGS, "red", "green", "fall", "the"]
    rows = [f"{word} {i % 3} {i % 5} 1\n" for i, word in enumerate(words)]
    (tmp_path / "vectors.txt").write_text(f"{len(rows)} 3\n" + "".join(rows))
    status, out, err = run("fit", "pairs.csv", "-o", "w.json", "--vectors", "vectors.txt")
    assert status == 0
    assert out.startswith("Fitted on 24 pairs. AUC on 4 held-out pairs")
    assert "'first' and 'second', labelled by 'same'" in err
    nlp = Pipeline(vectors="vectors.txt").load()
    with pytest.warns(StructSimWarning, match="fitted for the vectors"):
        before = nlp("The cup is red.").similarity(nlp("The cup is green."))
    nlp = Pipeline(weights="w.json", vectors="vectors.txt").load()
    with warnings.catch_warnings():
        warnings.simplefilter("error", StructSimWarning)
        assert nlp("The cup is red.").similarity(nlp("The cup is green.")) > before
    nlp.to_disk("saved")
    (tmp_path / "w.json").unlink()
    pair = "The cup is red.", "The cup is green."
    again = Pipeline("saved").load("aligned")
    assert again(pair[0]).similarity(again(pair[1])) == nlp(pair[0]).similarity(nlp(pair[1]))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["-o", "pairs.csv"], "overwrite the input"),
        (["-o", "nowhere/w.json"], "no folder"),
        (["absent.csv", "-o", "w.json"], "Cannot read absent.csv"),
        (["-o", "w.json", "--label-column", "gold"], "3 'same'"),
        (["-o", "w.json", "--knowledge", "pairs.csv"], "takes UTF-8 JSON"),
        (["rated.csv", "-o", "w.json"], "different scales"),
    ],
)
def test_errors_leave_no_file(run, tmp_path, args, message):
    (tmp_path / "rated.csv").write_text(TABLE.replace("yes", "5"))
    status, out, err = run("fit", "pairs.csv", *args)
    assert (status, out) == (2, "")
    assert message in err
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "examples",
        "pairs.csv",
        "rated.csv",
    ]
    assert (tmp_path / "pairs.csv").read_text() == TABLE


def test_knowledge_is_used_and_saved(nlp, tmp_path):
    def score(nlp):
        return nlp("My rig is slow.").similarity(nlp("My computer is slow."))

    path = tmp_path / "knowledge.json"
    path.write_text(json.dumps({"synonyms": [["rig", "computer"]], "term_weights": {"node.js": 2}}))
    informed = Pipeline(knowledge=str(path)).load()
    assert score(informed) > score(nlp)
    informed.to_disk(tmp_path / "saved")
    assert score(Pipeline(str(tmp_path / "saved")).load()) == score(informed)
    path.write_text('{"synonym": []}')
    with pytest.raises(StructSimError, match="Did you mean 'synonyms'"):
        Pipeline(knowledge=str(path)).load()
