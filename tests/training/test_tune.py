"""`tune`, from a tiny judge that knows nothing, on labels that one word decides."""

import csv
import json
import pickle
import shutil
import sys
from itertools import product

import numpy as np
import pytest
import spacy
from filelock import FileLock

import spacy_structsim as structsim
from spacy_structsim import StructSimError
from spacy_structsim.cli import main, options
from spacy_structsim.jobs.check.many import Answer
from spacy_structsim.jobs.check.sources import checking_method
from spacy_structsim.jobs.tune.answers import LabelledAnswers
from spacy_structsim.jobs.tune.pairs import LabelledPairs
from spacy_structsim.models.adapter import ADAPTER
from spacy_structsim.models.cuts import TUNING, Cuts
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.examples import Example
from spacy_structsim.training.trainer import Recipe, train
from tests.promises.sample_texts import scores
from tests.promises.samples import NOT_OURS

THINGS = "car door lamp boat chair desk phone clock fence stove".split()  # noqa: SIM905
ROWS = list(product(THINGS, ("red", "old", "big", "blue"), (1, 0)))
LABELS = [label for *_, label in ROWS]
A = [f"My {kind} {thing} is broken and needs repair." for thing, kind, _ in ROWS]
WORDINGS = "Go and get that {} {} working again.", "Someone should see to the {} {} I own."
B = [WORDINGS[y].format(kind, thing) for thing, kind, y in ROWS]
SOURCES = [f"The {kind} {thing} stands in the shed." for thing, kind, _ in ROWS]
ANSWERS = [f"The {kind} {thing} is {('dusty', 'indoors')[y]}." for thing, kind, y in ROWS]
FAST = {"learning_rate": 0.03, "passes": 12}


@pytest.fixture(scope="module")
def start(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    train(OnnxJudge(tiny), [Example("A.", "B.", "neutral")], folder, Recipe(rank=4), lambda _: None)
    return folder


@pytest.fixture(scope="module")
def under(make_nlp):
    return lambda folder: make_nlp(method="contextual", contextual={"judge": str(folder)})


@pytest.fixture(scope="module")
def untuned(under, start):
    return under(start)


@pytest.fixture(scope="module")
def tuned(untuned, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned") / "judge"
    return folder, structsim.tune_check(untuned, ANSWERS, SOURCES, LABELS, output=folder, **FAST)


def with_cuts(start, folder, **cuts):
    folder.mkdir(exist_ok=True)
    shutil.copy(start / ADAPTER, folder)
    (folder / TUNING).write_bytes(Cuts(**cuts).to_json({}))
    return folder


def blank(judge):
    nlp = spacy.blank("en")
    nlp.add_pipe("struct_sim", config={"method": "contextual", "contextual": {"judge": judge}})
    return nlp


def test_answers_train_a_judge_that_decides_new_ones(tuned, under):
    folder, result = tuned
    (trial,) = result.trials
    assert (result.kept, trial.trained, trial.measured, trial.split_by) == (
        "training", 56, 24, "source",
    )  # fmt: skip
    accuracy = trial.figures["balanced_accuracy"]
    assert accuracy.before.high < accuracy.after.low <= accuracy.after.value
    nlp, source = under(folder), "The big old car stands in the shed."
    found = [structsim.check(nlp, f"The big old car is {x}.", source) for x in ("indoors", "dusty")]
    assert [x.supported for x in found] == [x.score >= 0.5 for x in found] == [True, False]
    assert json.loads((folder / TUNING).read_bytes())["report"] == json.loads(
        json.dumps(result.to_dict())
    )
    assert sorted(x.name for x in folder.parent.rglob("*")) == [ADAPTER, "judge", TUNING]


def test_pairs_train_a_judge_that_decides_new_ones(untuned, under, tmp_path):
    result = structsim.tune(untuned, A, B, LABELS, output=tmp_path / "judge", **FAST)
    assert result.kept == "training" and "Tuning helped" in str(result), str(result)
    a, b = ([x.replace("red", "big old") for x in side[:2]] for side in (A, B))
    found = structsim.score(under(tmp_path / "judge"), a, b)
    assert [x.verdict == "same" for x in found] == [True, False]


def test_a_stopped_run_goes_on_and_leaves_the_old_folder_whole(untuned, tuned, start, tmp_path):
    folder, lines = with_cuts(start, tmp_path / "judge", claims=1), []

    def stop_in_training(line):
        if line.startswith("Step"):
            raise KeyboardInterrupt

    given = untuned, ANSWERS, SOURCES, LABELS
    with pytest.raises(KeyboardInterrupt):
        structsim.tune_check(*given, output=folder, progress=stop_in_training, **FAST)
    assert OnnxJudge(folder).cuts == Cuts(claims=1)
    structsim.tune_check(*given, output=folder, progress=lines.append, **FAST)
    first = next(x for x in lines if x.startswith("Step"))
    assert first.startswith("Step 2 of") and first.endswith(" left")
    assert OnnxJudge(folder).carried == OnnxJudge(tuned[0]).carried


def test_labels_that_teach_nothing_keep_the_judge(untuned, start, tmp_path):
    labels = [y ^ (kind in ("red", "old")) for _, kind, y in ROWS]  # no one word tells these
    result = structsim.tune_check(untuned, ANSWERS, SOURCES, labels, output=tmp_path, passes=1)
    assert result.kept == "nothing" and [x.trained for x in result.trials] == [56, 0]
    assert "did not clearly help" in str(result) and "dropped" in str(result)
    assert (tmp_path / ADAPTER).read_bytes() == (start / ADAPTER).read_bytes()
    assert OnnxJudge(tmp_path).cuts == Cuts()


def test_few_labels_only_move_the_cut_and_need_no_torch(tuned, under, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "spacy_structsim.training.trainer")
    folder = with_cuts(tuned[0], tmp_path / "judge", claims=-4, pairs=1)
    strict, given = under(folder), (ANSWERS[:20], SOURCES[:20], LABELS[:20])
    with pytest.raises(StructSimError, match=r"pip install torch.*--no-train"):
        structsim.tune_check(strict, ANSWERS, SOURCES, LABELS, output=folder)
    result = structsim.tune_check(strict, *given, output=folder)
    assert result.kept == "cut" and "Too few answers" in str(result)
    assert (folder / ADAPTER).read_bytes() == (tuned[0] / ADAPTER).read_bytes()
    assert OnnxJudge(folder).cuts == Cuts(result.trials[0].cut, 1)
    accuracy = result.trials[0].figures["balanced_accuracy"]
    old, new = (
        np.mean([x.supported for x in structsim.check_many(nlp, *given[:2])] == np.bool_(given[2]))
        for nlp in (strict, under(folder))
    )
    assert accuracy.before.value == pytest.approx(old) and new > old


@pytest.mark.parametrize("cut", [-4, 4])
def test_what_is_measured_is_what_the_jobs_say(start, under, tmp_path, cut):
    nlp = under(with_cuts(start, tmp_path, claims=cut, pairs=cut))
    method = checking_method(nlp)

    def outcomes(rows):
        found = dict(rows.outcomes(range(5), [method.judge]))
        return [(pytest.approx(found[k][0][0], abs=1e-4), found[k][0][1] >= 0) for k in range(5)]

    a = [A[0], "Ann paid Bo.", "It costs $5.", "It is late.", "Ann paid."]
    b = [B[0], "Bo was paid by Ann.", "It costs $6.", "Whales eat krill.", "Ann paid."]
    said = [(x.probability, x.verdict == "same") for x in structsim.score(nlp, a, b)]
    assert outcomes(LabelledPairs(nlp, method, a, b, np.ones(5))) == said
    texts = [f"{ANSWERS[0]} It is dry.", SOURCES[0], "It costs $6.", "I don't know.", "It is."]
    sources = [SOURCES[0], SOURCES[0], "It costs $5.", SOURCES[0], ""]
    said = [(x.score, x.supported) for x in structsim.check_many(nlp, texts, sources)]
    answers = [Answer(x, {0: y}) for x, y in zip(texts, sources, strict=True)]
    assert outcomes(LabelledAnswers(nlp, method, answers, np.ones(5))) == said
    assert said[0][1] == (cut > 0)


def test_an_unfaithful_answer_blames_its_least_supported_claim(tuned, under):
    nlp = under(tuned[0])
    answers = [Answer(f"{ANSWERS[0]} {ANSWERS[1]} {SOURCES[0]}", {0: SOURCES[0]})]
    ((_, found),) = LabelledAnswers(nlp, checking_method(nlp), answers, np.zeros(1)).examples([0])
    assert found == [Example(SOURCES[0], ANSWERS[1], "not_entailment")]


def test_a_fit_does_not_count_the_cut_twice(start, untuned, under, tmp_path):
    pipelines = untuned, under(with_cuts(start, tmp_path, pairs=2))
    fits = [structsim.fit(x, A[:20], B[:20], LABELS[:20], held_out=0) for x in pipelines]
    plain, shifted = (x.weights.setups["with a tuned judge"].prior for x in fits)
    assert shifted == pytest.approx(plain - 2, abs=0.05)


@pytest.mark.parametrize("form", ["path", "name", "function"])
def test_a_saved_or_pickled_pipeline_needs_no_folder(start, tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    folder = with_cuts(start, tmp_path / "mine", pairs=3)
    function = {"@misc": "structsim.OnnxJudge.v1", "model": str(folder), "threads": 1}
    setting = {"path": str(folder), "name": "mine", "function": function}[form]
    nlp = blank(setting)
    expected, files = scores(nlp), OnnxJudge(folder).carried
    shutil.rmtree(folder)
    nlp.to_disk("saved", exclude=NOT_OURS)
    saved = spacy.load("saved", exclude=NOT_OURS)
    assert scores(saved) == expected != scores(blank(str(start)))
    judge = pickle.loads(pickle.dumps(saved.get_pipe("struct_sim").scorer)).method().judge
    assert (judge.carried, judge.cuts.pairs) == (files, 3)
    assert judge.threads == (1 if form == "function" else None)
    if form != "name":
        with pytest.raises(StructSimError, match="neither a folder"):
            blank(setting).initialize()


def test_a_saved_judge_stays_until_it_is_named_anew(start, under, tmp_path):
    folder = with_cuts(start, tmp_path / "mine", claims=1)
    under(folder).to_disk(tmp_path / "saved")
    with_cuts(start, folder, claims=2)
    named = {"contextual": {"judge": str(folder)}}
    for settings, cut in (({"method": "aligned"}, 1), (named, 2)):
        nlp = structsim.load(tmp_path / "saved", **settings)
        assert checking_method(nlp).judge.cuts.claims == cut


def test_an_index_opens_under_a_tuned_judge_and_asks_it(untuned, start, under, tmp_path):
    index = structsim.Index(untuned)
    index.add(A[:1])
    index.to_disk(tmp_path / "index")
    nlp = under(with_cuts(start, tmp_path / "judge", pairs=4))
    (hit,) = structsim.Index.from_disk(tmp_path / "index", nlp).search(B[0])
    assert hit.score == pytest.approx(next(structsim.score(nlp, B[:1], A[:1])).score, abs=1e-4)
    assert hit.score > index.search(B[0])[0].score
    assert nlp.get_pipe("struct_sim").scorer.digests() == (  # so a cache keeps its entries
        untuned.get_pipe("struct_sim").scorer.digests()
    )


def test_a_whole_copy_has_the_cuts(start, tmp_path):
    OnnxJudge(with_cuts(start, tmp_path / "judge", claims=1.5)).save(tmp_path / "copy")
    assert OnnxJudge(tmp_path / "copy").cuts == Cuts(claims=1.5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (TUNING, b'{"format": 2}', "Upgrade spacy-structsim"),
        (TUNING, b'{"format": 1, "cuts": {"claims": NaN, "pairs": 0}}', "tuning.json.*damaged"),
        (TUNING, b"{", "tuning.json.*damaged"),
        (ADAPTER, b"", "adapter.safetensors.*damaged"),
        (ADAPTER, None, "Copy the whole folder"),
    ],
)
def test_a_damaged_folder_names_the_fix(start, tmp_path, name, content, message):
    path = with_cuts(start, tmp_path) / name
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(StructSimError, match=message):
        OnnxJudge(tmp_path).load()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"labels": [1] * 77 + [0] * 3}, "5 with each label"),
        ({"labels": [0, 1, 2, 3] * 20}, "positive_from"),
        ({"labels": LABELS[1:]}, "79 labels"),
        ({"texts_a": A[:1] * 80, "texts_b": B[:1] * 80}, "copies of one"),
        ({"held_out": 0}, "from 0.05 to 0.5"),
        ({"learning_rate": float("nan")}, "learning rate"),
        ({"passes": 0}, "passes must be"),
        ({"seed": -1}, "seed must be"),
        ({"output": "."}, "did not write"),
        ({"output": "notes.txt"}, "did not write"),
        ({"output": "no/such/place"}, "Create it"),
        ({"output": "busy"}, "Another run"),
    ],
)
def test_a_mistake_names_the_fix(untuned, tmp_path, monkeypatch, changes, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").touch()
    (tmp_path / "busy.unfinished").mkdir()
    (tmp_path / "busy.unfinished/structsim-tune.txt").touch()
    given = {"texts_a": A, "texts_b": B, "labels": LABELS, "output": "judge"}
    with FileLock("busy.unfinished/lock"), pytest.raises(StructSimError, match=message):
        structsim.tune(untuned, **given | changes)
    assert sorted(x.name for x in tmp_path.iterdir()) == ["busy.unfinished", "notes.txt"]


def test_a_stock_judge_is_refused(under, tmp_path):
    with pytest.raises(StructSimError, match="Leave the judge unset"):
        structsim.tune(under(STOCK_JUDGE), A, B, LABELS, output=tmp_path)


@pytest.mark.parametrize(
    ("kind", "columns"),
    [
        ("pairs", {"a": A, "b": B, "same": LABELS}),
        ("answers", {"answer": ANSWERS, "source": SOURCES, "faithful": LABELS}),
    ],
)
def test_the_command_tells_pairs_from_answers(
    untuned, tmp_path, monkeypatch, capsys, kind, columns
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(options.Pipeline, "load", lambda *_: untuned)  # which is loaded already
    with open("labels.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *list(zip(*columns.values(), strict=True))[:20]])
    with pytest.raises(SystemExit) as stop:
        main(["tune", "labels.csv", "--output", "my judge", "--json"])
    out, err = capsys.readouterr()
    assert stop.value.code == 0 and "Measuring 20" in err and "--judge 'my judge'" in err
    assert json.loads(out)["kind"] == kind and OnnxJudge("my judge").is_tuned
