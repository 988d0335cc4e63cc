import numpy as np
import pytest
from scipy import stats

from benchmarks import lee, metrics, papers
from benchmarks.datasets import read_li, read_msrp

SCORES, LABELS = np.array([0.1, 0.4, 0.4, 0.6, 0.7, 0.9]), np.array([0, 0, 1, 1, 0, 1.0])


def test_correlations_match_scipy():
    assert metrics.pearson(SCORES, LABELS) == pytest.approx(stats.pearsonr(SCORES, LABELS)[0])
    assert metrics.spearman(SCORES, LABELS) == pytest.approx(stats.spearmanr(SCORES, LABELS)[0])
    low, high = metrics.interval(metrics.pearson, SCORES, LABELS, resamples=200)
    assert low < metrics.pearson(SCORES, LABELS) < high


def test_decisions():
    assert metrics.decide(SCORES, LABELS, 0.4) == pytest.approx((4 / 6, 3 / 5, 1, 6 / 8))
    assert metrics.auc(SCORES, LABELS) == pytest.approx(6.5 / 9)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_beats_the_best(seed):
    random = np.random.default_rng(seed)
    scores, labels = random.integers(8, size=30) / 8, random.integers(2, size=30)
    best = max(metrics.decide(scores, labels, t).accuracy for t in [*scores, 2])
    assert metrics.decide(scores, labels, metrics.best_threshold(scores, labels)).accuracy == best


@pytest.fixture
def data(tmp_path):
    for name in ("li", "msrp"):
        (tmp_path / name).mkdir()
    (tmp_path / "li" / "li65.tsv").write_text(
        "id\twords\tsentence1\tsentence2\thuman\tin_30\tfarouk\tlee\n"
        "1\tcat:tax\tA cat is an animal.\tA tax is a payment.\t0.1\t1\t0.2\t0.3\n"
        "2\tcat:dog\tA cat is an animal.\tA dog is an animal.\t0.8\t1\t0.7\t\n"
        "3\tcar:bus\tA car is a machine.\tA bus is a vehicle.\t0.6\t0\t\t\n"
    )
    for split in ("train", "test"):
        (tmp_path / "msrp" / f"msr_paraphrase_{split}.txt").write_text(
            '\ufeffQuality\ta\tb\tc\td\n1\t1\t2\t"Dogs bark.\tDogs bark.\n'
            "0\t3\t4\tShares fell.\tThe cat sleeps.\n",
            encoding="utf-8",
        )
    return tmp_path


def test_readers_keep_bare_quotes_and_gaps(data):
    assert read_msrp(data, "test").a == ['"Dogs bark.', "Shares fell."]
    li = read_li(data)
    assert li.in_30.tolist() == [True, True, False]
    assert np.isnan(li.published["Lee"]).tolist() == [False, True, True]
    with pytest.raises(SystemExit, match="where to get it"):
        read_li(data / "elsewhere")


def test_the_command_prints_tables_and_draws(data, capsys, monkeypatch):
    monkeypatch.setattr(papers, "interval", lambda *args: metrics.interval(*args, resamples=20))
    options = {"--data": data, "--cache": data / "cache", "--plot": data / "plot.png"}
    papers.main(["--models", "en_core_web_sm", *(f"{k}={v}" for k, v in options.items())])
    out = capsys.readouterr().out
    assert "| 2 cat:dog * | 0.800 | 0.700 |  |" in out
    assert "| always yes |  | 50.00 | 50.00 | 50.00 | 100.00 | 66.67 |" in out
    row = [line for line in out.splitlines() if line.startswith("| sm: relation_coverage")][-1]
    assert row.count("100.00") == 6
    assert (data / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_first_of_lees_readings_is_grammar_matrix(make_nlp):
    nlp = make_nlp(method="grammar_matrix")
    a = list(nlp.pipe(["The old dog chased a cat in the garden of a house.", "Shares fell.", ""]))
    b = list(nlp.pipe(["A wolf and a fox hunted the rabbit in a wood.", "Prices rose.", "Go."]))
    found = dict(lee.readings(a, b))
    assert next(iter(found.values())) == pytest.approx(nlp.get_pipe("struct_sim").paired(a, b))
    assert len({scores[0].round(6) for scores in found.values()}) > len(found) / 4
