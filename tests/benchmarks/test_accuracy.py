import json

import numpy as np
import pytest

from benchmarks import datasets
from benchmarks.accuracy import FAMILIES, Row, measure, our_results, verdict_rates
from benchmarks.datasets import Pairs
from spacy_structsim.compare.aligned.weights import shipped_weights


def write(folder, name, lines):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def test_stsb_train_lacks_the_pairs_of_msrp_test(tmp_path):
    write(tmp_path, "msrp/msr_paraphrase_test.txt", ["header", '1\t1\t2\tb, "said" he\tIt\'s A.'])
    write(tmp_path, "stsb/stsb-en-train.csv", ["its a,B said he.,5", '"c, d",e,2.5'])
    train = datasets.read_stsb(tmp_path, "train")
    assert (train.a, train.gold.tolist()) == (["c, d"], [0.5])


def test_no_sentence_of_cannot_is_on_both_sides(tmp_path):
    rows = [f"{a}{i},{b}{i},cannot,1" for i in range(40) for a, b in ("ab", "cd", "BC")]
    header = "candidate,reference,source,score"
    write(tmp_path, "cannot/cannot_wmt_eval.csv", [header, *rows, "x,y,wmt,0.3"])
    fit, dev = (datasets.read_cannot(tmp_path, split) for split in ("fit", "dev"))
    assert len(fit) + len(dev) == len(rows)
    assert 0 < len(dev) < len(fit)
    assert not {text[1:] for text in fit.a} & {text[1:] for text in dev.a}


def test_a_tie_in_a_triple_is_a_miss(tmp_path):
    line = json.dumps({"anchor": "a", "same": "s", "different": "d"})
    triples = datasets.read_triples(write(tmp_path, "t.jsonl", [line, line, ""]))
    assert (triples.a, triples.b) == (["a"] * 4, ["s", "d"] * 2)
    results = {triples.name: {"x": np.array([0.9, 0.1, 0.5, 0.5])}}
    assert measure(Row("", "ranking", triples), "x", results) == "50.0%"
    with pytest.raises(SystemExit, match="anchor, same, different"):
        datasets.read_triples(write(tmp_path, "bad.jsonl", ['{"anchor": "a"}']))


def test_accuracy_takes_its_threshold_from_train():
    train, test = (Pairs(name, [], [], np.array([0.0, 1.0])) for name in ("train", "test"))
    results = {"train": {"x": np.array([0.1, 0.3])}, "test": {"x": np.array([0.6, 0.9])}}
    assert measure(Row("", "accuracy", test, train), "x", results) == "50.0%"


def test_verdict_rates():
    verdicts = ["same", "different", "same", "same", "different", "same"]
    assert verdict_rates(verdicts, np.array([0, 0, 1, 1, 1, 1])) == ["50.0%", "75.0%", "25.0%"]


def test_each_kind_of_conflict_is_in_one_family():
    assert sorted(sum(FAMILIES.values(), ())) == sorted(shipped_weights().depths)


def test_an_ablation_leaves_out_its_own_family(plain_nlp, tmp_path):
    pairs = Pairs("swap", ["The dog bit the man."], ["The man bit the dog."], np.zeros(1))
    scores, verdicts = our_results(plain_nlp, pairs, tmp_path, ["aligned"], verdicts=True)
    assert verdicts == ["different"]
    assert scores["without roles"] == scores["graded part alone"] > scores["aligned"] + 0.2
    assert scores["without polarity"] == pytest.approx(scores["aligned"])
