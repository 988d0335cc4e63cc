"""Accuracy of our methods and their peers, the verdicts, and what structure adds.

python -m benchmarks.accuracy --data DIR [--triples FILE] [--pairs FILE] [--split dev]
"""

import argparse
import gc
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from benchmarks import datasets
from benchmarks.datasets import CASES, Pairs, Triples
from benchmarks.metrics import Values, auc, best_threshold, interval, pearson, spearman
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from benchmarks.peers import PEERS, peer_scores
from benchmarks.with_models import CONTEXTUAL, RIVALS, contextual_scorer, rival_scores
from spacy_structsim.compare.aligned import Aligned
from spacy_structsim.models.judge import DEFAULT_JUDGE, STOCK_JUDGE
from spacy_structsim.pipeline.passage import passages, prepared
from spacy_structsim.pipeline.scorer import Scorer

__all__ = ["Row", "ablations", "main", "measure", "rows_for", "sampled", "verdict_rates"]

OURS = ("grammar_matrix", "relation_coverage", "aligned")
FAMILIES = {
    "roles": ("role_swap", "direction", "attachment"),
    "polarity": ("negation", "antonym"),
    "words": ("number", "entity", "other name", "substitution"),
    "operators": ("modality", "quantifier", "connective", "question", "tense"),
}
_FORUMS = np.arange(625, 1000)  # of STS-B dev: a genre of which its train split has little
_ROUNDING = 1e-9
_CORRELATIONS = {"Pearson": pearson, "Spearman": spearman, "AUC": auc}

# Scores by data set, then by system.
Results = dict[str, dict[str, Values]]


@dataclass(frozen=True)
class Row:
    """A line of the table. Accuracy takes its threshold from `train`."""

    title: str
    metric: str
    pairs: Pairs = field(repr=False)
    train: Pairs | None = field(default=None, repr=False)
    verdicts: bool = False


def rows_for(data: Path, split: str, triples: Path | None, pairs: Path | None) -> list[Row]:
    """With "dev", no test split is read."""
    rows = []
    msrp = datasets.read_msrp(data, "train")
    if split == "test":
        li = datasets.read_li(data)
        rows.append(Row("Li-30", "Pearson", _part(li, "li-30", np.flatnonzero(li.in_30))))
        msrp_row = Row("MSRP test", "accuracy", datasets.read_msrp(data, "test"), msrp)
    else:
        msrp_row = Row("MSRP train", "accuracy", msrp, msrp)
    sick, stsb = "test" if split == "test" else "trial", datasets.read_stsb(data, split)
    rows += [
        Row(f"STS-B {split}", "Spearman", stsb),
        Row(f"SICK {sick}", "Spearman", datasets.read_sick(data, sick)),
        msrp_row,
        Row(f"PAWS {split}", "AUC", datasets.read_paws(data, split), verdicts=True),
        Row("CANNOT dev", "AUC", datasets.read_cannot(data, "dev")),
        Row("medical questions", "AUC", datasets.read_medical(data), verdicts=True),
    ]
    for title, found in (
        ("Quora questions", datasets.read_sameness(data, "qqp_gptcache")),
        ("LangCache prompts", datasets.read_sameness(data, "langcache_sample")),
        ("revisions dev", datasets.read_revisions(data, "dev")),
    ):
        rows.append(Row(title, "AUC", found, verdicts=True))
    for part in datasets.SUGARCREPE_PARTS:
        rows.append(Row(f"SugarCrepe++ {part}", "ranking", datasets.read_sugarcrepe_pp(data, part)))
    files = {triples.stem: triples} if triples else {}
    files |= {f"cases/{name}": CASES / f"{name}.jsonl" for name in ("dev", "reworded-dev")}
    for title, path in files.items():
        rows.append(Row(title, "ranking", datasets.read_triples(path), verdicts=True))
    if pairs:
        rows.append(Row(pairs.stem, "AUC", datasets.read_expected(pairs), verdicts=True))
    for name in ("graded", "domains"):
        rows.append(Row(f"cases/{name}", "Spearman", datasets.read_graded(CASES / f"{name}.jsonl")))
    forums = _part(datasets.read_stsb(data, "dev"), "stsb-dev-forums", _FORUMS)
    rows.append(Row("STS-B dev, forums", "Spearman", forums))
    return [*rows, Row(f"STS-B {split}, shuffled", "mean score", _shuffled(stsb))]


def _part(pairs: Pairs, name: str, chosen: Any) -> Pairs:
    a, b = ([side[i] for i in chosen] for side in (pairs.a, pairs.b))
    return Pairs(name, a, b, pairs.gold[chosen])


def sampled(row: Row, step: int) -> Row:
    """Triples stay whole."""
    if step == 1 or isinstance(row.pairs, Triples):
        return row

    def sample(pairs: Pairs) -> Pairs:
        return _part(pairs, f"{pairs.name}-every{step}", np.arange(0, len(pairs), step))

    return replace(row, pairs=sample(row.pairs), train=row.train and sample(row.train))


def _shuffled(pairs: Pairs) -> Pairs:
    """Each first text with the second text of another pair."""
    order = np.random.default_rng(0).permutation(len(pairs))
    a, b = [pairs.a[i] for i in order], [pairs.b[i] for i in np.roll(order, 1)]
    return Pairs(f"{pairs.name}-shuffled", a, b, np.zeros(len(pairs)))


def ablations(method: Aligned, a: list[Any], b: list[Any], full: Values) -> dict[str, Values]:
    """Scores of prepared texts with some kinds of conflict at no cost. Nothing is fitted again."""
    weights = method.weights.to_dict()

    def without(kinds: Iterable[str], chosen: Any) -> Values:
        depths = weights["depths"] | dict.fromkeys(kinds, 0.0)
        ablated = Aligned(method.vectors, weights={**weights, "depths": depths})
        scores = full.copy()
        scores[chosen] = ablated.paired([a[i] for i in chosen], [b[i] for i in chosen])
        return scores

    graded = without(weights["depths"], np.arange(len(full)))
    found = {"graded part alone": graded}
    # A pair is scored again only until one family is seen to account for all its conflicts.
    pending = graded - full > _ROUNDING
    for family, kinds in FAMILIES.items():
        found[f"without {family}"] = scores = without(kinds, np.flatnonzero(pending))
        pending &= graded - scores > _ROUNDING
    return found


def our_results(
    nlp: Language,
    pairs: Pairs,
    cache: Path,
    methods: Iterable[str],
    verdicts: bool,
    ablate: bool = True,
) -> tuple[dict[str, Values], list[str]]:
    """Scores by method and by ablation, and aligned's verdicts if they are wanted."""
    scorer: Scorer = nlp.create_pipe("struct_sim").scorer  # type: ignore[attr-defined]
    a, b = map(passages, parse_pairs(nlp, pairs, cache))
    print(f"Scoring {pairs.name}", file=sys.stderr)
    scores = {method: scorer.paired(a, b, method) for method in methods}
    if "aligned" not in scores:
        return scores, []
    aligned: Any = scorer.method("aligned")
    left, right = (prepared(side, aligned) for side in (a, b))
    if ablate:
        scores |= ablations(aligned, left, right, scores["aligned"])
    return scores, [item.verdict for item in aligned.results(left, right)] if verdicts else []


def _all_results(
    nlp: Language, pairs: Pairs, options: argparse.Namespace, with_verdicts: bool
) -> tuple[dict[str, Values], dict[str, list[str]]]:
    """Scores and verdicts, by system."""
    peers, rivals, methods, contextual = (
        [name for name in group if name in options.systems]
        for group in (PEERS, RIVALS, OURS, CONTEXTUAL)
    )
    scores = {name: peer_scores(name, pairs, options.cache) for name in peers}
    scores |= {name: rival_scores(name, pairs, STOCK_JUDGE, options.cache) for name in rivals}
    verdicts = {}
    if methods:
        ablate = not options.no_ablation
        ours, found = our_results(nlp, pairs, options.cache, methods, with_verdicts, ablate)
        scores |= ours
        verdicts |= {"aligned": found} if found else {}
    if contextual:
        a, b = map(passages, parse_pairs(nlp, pairs, options.cache))
        for name in contextual:
            results = contextual_scorer(name, options.judge, options.cache).results(a, b)
            scores[name] = np.array([result.score for result in results])
            verdicts[name] = [str(result.verdict) for result in results]
    return scores, verdicts


def measure(row: Row, system: str, results: Results, resamples: int = 0) -> str:
    """A cell: the figure, and with `resamples` its interval. A tie in a triple is a miss."""
    scores, gold = results[row.pairs.name][system], row.pairs.gold
    if row.train is not None:
        threshold = best_threshold(results[row.train.name][system], row.train.gold)
        scores = ((scores >= threshold) == (gold == 1)).astype(np.float64)
    elif isinstance(row.pairs, Triples):
        scores, gold = (scores[::2] > scores[1::2]).astype(np.float64), gold[::2]
    metric = _CORRELATIONS.get(row.metric, _mean)
    percent = row.metric in ("accuracy", "ranking")
    return _figure(metric, scores, gold, ".1%" if percent else ".3f", resamples)


def verdict_rates(verdicts: Sequence[str], gold: Values, resamples: int = 0) -> list[str]:
    """Changed meanings called the same, and rewordings called the same and different."""
    cells = []
    for label, verdict in ((0, "same"), (1, "same"), (1, "different")):
        called = (np.array(verdicts)[gold == label] == verdict).astype(np.float64)
        cells.append(_figure(_mean, called, called, ".1%", resamples))
    return cells


def _mean(values: Values, _: Values) -> float:
    return float(values.mean())


def _figure(metric: Any, scores: Values, gold: Values, style: str, resamples: int) -> str:
    figure = f"{metric(scores, gold):{style}}"
    if not resamples:
        return figure
    low, high = (f"{x:{style}}".rstrip("%") for x in interval(metric, scores, gold, resamples))
    return f"{figure} ({low} to {high})"


def _print_table(title: str, header: list[str], lines: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *lines):
        print(f"| {' | '.join(cells)} |")


def _print_scores(
    title: str, rows: list[Row], systems: list[str], results: Results, resamples: int
) -> None:
    lines = (
        [
            f"{row.title}, {row.metric}",
            f"{len(row.pairs) // (2 if isinstance(row.pairs, Triples) else 1):,}",
            *(measure(row, system, results, resamples) for system in systems),
        ]
        for row in rows
    )
    _print_table(title, ["set", "size", *systems], lines)


def main(args: Sequence[str] | None = None) -> None:
    """Print the tables as Markdown."""
    parser = argparse.ArgumentParser(description=__doc__)
    everything = [*PEERS, *RIVALS, *OURS, *CONTEXTUAL]
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--triples", type=Path, help="more triples, as in benchmarks/cases")
    parser.add_argument("--pairs", type=Path, help="pairs with an `expected` verdict")
    parser.add_argument("--sets", nargs="+", default=[""], help="how the rows' titles start")
    parser.add_argument("--every", type=int, default=1, help="take every nth pair")
    parser.add_argument("--judge", default=DEFAULT_JUDGE)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--systems", nargs="+", choices=everything, default=everything)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE)
    parser.add_argument("--resamples", type=int, default=1000, help="0 leaves out the intervals")
    parser.add_argument("--no-ablation", action="store_true", help="much quicker")
    options = parser.parse_args(args)
    rows = rows_for(options.data, options.split, options.triples, options.pairs)
    rows = [sampled(x, options.every) for x in rows if x.title.startswith(tuple(options.sets))]
    if not rows:
        parser.error("no row's title starts with one of --sets, such as STS-B or PAWS")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    results: Results = {}
    verdicts = {}
    for row in rows:
        for pairs in (row.train, row.pairs):
            if pairs is not None and pairs.name not in results:
                found = _all_results(nlp, pairs, options, row.verdicts)
                results[pairs.name], verdicts[pairs.name] = found
    _print_scores("Accuracy", rows, options.systems, results, options.resamples)
    rates = [
        [row.title, system, *verdict_rates(called, row.pairs.gold, options.resamples)]
        for row in rows
        if row.verdicts
        for system, called in verdicts[row.pairs.name].items()
    ]
    if rates:
        header = ["changes called same", "rewordings called same", "rewordings called different"]
        _print_table("Verdicts", ["set", "method", *header], rates)
    if "aligned" in options.systems and not options.no_ablation:
        variants = [name for name in results[rows[0].pairs.name] if name not in everything]
        _print_scores("What the structure adds", rows, ["aligned", *variants], results, 0)


if __name__ == "__main__":
    gc.set_threshold(100_000)  # whole sets of Docs are alive at once
    main()
