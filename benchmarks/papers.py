"""The experiments of Farouk and of Lee, Chang and Hsieh, on Li's pairs and on MSRP.

python -m benchmarks.papers --data DIR
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from benchmarks.datasets import LiPairs, Pairs, read_li, read_msrp
from benchmarks.metrics import Values, best_threshold, decide, interval, pearson, spearman
from benchmarks.parsing import DEFAULT_CACHE, parse_pairs
from spacy_structsim.errors import StructSimError
from spacy_structsim.pipeline.passage import DocPassage
from spacy_structsim.pipeline.storage import LINK_PARSERS

__all__ = ["main"]

System = Callable[[list[Doc], list[Doc]], Any]
# Scores by system, then by data set.
Results = dict[str, dict[str, Values]]

# Farouk's Tables 5 and 6: Pearson and Spearman; accuracy, precision, recall and F1.
PUBLISHED_LI = {"Farouk, as published": (0.872, 0.894), "Lee et al., as published": (0.714, 0.639)}
PUBLISHED_MSRP = {
    "Farouk, as published": (70.46, 72.34, 89.30, 79.93),
    "Lee et al., as published": (71.02, 73.90, 91.07, 81.59),
}
READINGS = {"copula and expand_nouns": {"copula": True, "expand_nouns": True}}


def systems(nlp: Language, word2vec: Path | None, links_parser: str) -> dict[str, System]:
    """All that can be run on one pipeline's parses."""
    found: dict[str, System] = {}
    sources: dict[str, dict[str, str]] = {"WordLlama": {"@misc": "structsim.WordLlamaVectors.v1"}}
    if nlp.vocab.vectors.size:
        found["Doc.similarity"] = lambda a, b: list(map(Doc.similarity, a, b))
        sources["own vectors"] = {"@misc": "structsim.SpacyVectors.v1"}
    if word2vec:
        sources["word2vec"] = {"@misc": "structsim.GensimVectors.v1", "path": str(word2vec)}
    for name, vectors in sources.items():
        config = {"method": "relation_coverage", "vectors": vectors}
        component: Any = nlp.create_pipe("struct_sim", config=config)
        found[f"relation_coverage, {name}"] = component.paired
        found[f"Equation 2, {name}"] = partial(one_way, component)
        for label, block in READINGS.items():
            component = nlp.create_pipe("struct_sim", config=config | {"relation_coverage": block})
            found[f"{label}, {name}"] = component.paired
    component = nlp.create_pipe("struct_sim", config={"method": "grammar_matrix"})
    found[f"grammar_matrix, {links_parser} links"] = component.paired
    return found


def one_way(component: Any, a: list[Doc], b: list[Doc]) -> list[float]:
    """How much of each first sentence is in the second, which is the score in Farouk's paper."""
    return list(map(component.scorer.coverage, map(DocPassage, a), map(DocPassage, b)))


def run(options: argparse.Namespace, sets: Sequence[Pairs]) -> Results:
    """Score every set with every system."""
    results: Results = {}
    for model in options.models:
        if not spacy.util.is_package(model):
            raise SystemExit(f"error: {model} is not installed. Run: scripts/setup --dev {model}")
        nlp = spacy.load(model, exclude=["ner"])
        runs = systems(nlp, options.word2vec, options.links_parser)
        for pairs in sets:
            a, b = parse_pairs(nlp, pairs, options.cache, options.links_parser)
            for name, system in runs.items():
                label = f"{model.removeprefix('en_core_web_')}: {name}"
                results.setdefault(label, {})[pairs.name] = np.array(system(a, b), float)
    return results


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


def with_interval(metric: Callable[[Values, Values], float], scores: Values, gold: Values) -> str:
    """A figure and its 95% interval."""
    low, high = interval(metric, scores, gold)
    return f"{metric(scores, gold):.3f} ({low:.2f} to {high:.2f})"


def report_li(li: LiPairs, results: Results) -> None:
    """Correlations on both subsets, then each pair beside the published scores."""
    subsets = {"Li-30": li.in_30, "Li-65": np.ones(len(li), bool)}
    metrics = {"Pearson": pearson, "Spearman": spearman}
    rows = [[name, *map(str, figures), "", ""] for name, figures in PUBLISHED_LI.items()]
    for name, scores in results.items():
        cells = (
            with_interval(metric, scores[li.name][subset], li.gold[subset])
            for subset in subsets.values()
            for metric in metrics.values()
        )
        rows.append([name, *cells])
    table("Li", ["system", *(f"{s} {m}" for s in subsets for m in metrics)], rows)

    columns = {"people": li.gold, **li.published, **{k: v[li.name] for k, v in results.items()}}
    table(
        "Li, by pair (* is in Li-30)",
        ["pair", *columns],
        (
            [
                f"{li.ids[i]} {li.words[i]}{' *' if li.in_30[i] else ''}",
                *("" if np.isnan(column[i]) else f"{column[i]:.3f}" for column in columns.values()),
            ]
            for i in range(len(li))
        ),
    )


def report_msrp(train: Pairs, test: Pairs, results: Results) -> None:
    """Figures on the test split, at the threshold that is most accurate on the training split.

    Lee et al. give the best accuracy over thresholds in steps of 0.1, having scored both splits.
    """

    def percent(figures: Iterable[float]) -> list[str]:
        return [f"{100 * figure:.2f}" for figure in figures]

    rows = [[name, "", "", *(f"{x:.2f}" for x in xs), ""] for name, xs in PUBLISHED_MSRP.items()]
    always = decide(train.gold, train.gold, 0.0).accuracy
    rows.append(["always yes", "", *percent([always, *decide(test.gold, test.gold, 0.0)]), ""])
    for name, scores in results.items():
        threshold = best_threshold(scores[train.name], train.gold)
        fit = decide(scores[train.name], train.gold, threshold).accuracy
        figures = decide(scores[test.name], test.gold, threshold)
        both = np.concatenate([scores[train.name], scores[test.name]])
        gold = np.concatenate([train.gold, test.gold])
        as_lee = max(np.mean((both > step / 10) == gold) for step in range(11))
        rows.append([name, f"{threshold:.3f}", *percent([fit, *figures, as_lee])])
    header = ["system", "threshold", "train accuracy", "accuracy", "precision", "recall", "F1"]
    table("MSRP", [*header, "accuracy as Lee et al. measure it"], rows)


def plot_msrp(train: Pairs, test: Pairs, results: Results, path: Path) -> None:
    """The four measures against the threshold, with a panel for each symmetric system."""
    from matplotlib.figure import Figure

    variants = ("Equation 2", *READINGS)
    shown = {name: x for name, x in results.items() if not any(map(name.__contains__, variants))}
    width = min(3, len(shown))
    height = -(-len(shown) // width)
    figure = Figure(figsize=(4 * width, 3 * height + 0.5), layout="constrained")
    thresholds = np.linspace(0, 1, 101)
    styles = {"accuracy": "-", "precision": "--", "recall": ":", "F1": "-."}
    for i, (name, scores) in enumerate(shown.items(), 1):
        axes = figure.add_subplot(height, width, i, xlabel="threshold", xlim=(0, 1), ylim=(0, 1.02))
        curves = np.array([decide(scores[test.name], test.gold, t) for t in thresholds]).T
        for curve, (label, style) in zip(curves, styles.items(), strict=True):
            axes.plot(thresholds, curve, style, label=label)
        chosen = best_threshold(scores[train.name], train.gold)
        axes.axvline(chosen, color="grey", linewidth=0.8, label="chosen on train")
        axes.set_title(name, fontsize=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.suptitle("MSRP test")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)
    print(f"Wrote {path}", file=sys.stderr)


def main(args: Sequence[str] | None = None) -> None:
    """Print the tables as Markdown, and draw the plot."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder with li/ and msrp/")
    parser.add_argument("--sets", nargs="+", choices=["li", "msrp"], default=["li", "msrp"])
    parser.add_argument("--models", nargs="+", default=["en_core_web_sm", "en_core_web_lg"])
    parser.add_argument("--links-parser", choices=LINK_PARSERS, default="spacy")
    parser.add_argument("--word2vec", type=Path, help="also run with this file of vectors")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="the folder for parses")
    parser.add_argument("--plot", type=Path, default=DEFAULT_CACHE.parent / "msrp-thresholds.png")
    options = parser.parse_args(args)

    li = [read_li(options.data)] if "li" in options.sets else []
    msrp = [read_msrp(options.data, s) for s in ("train", "test") if "msrp" in options.sets]
    try:
        results = run(options, [*li, *msrp])
    except StructSimError as error:
        raise SystemExit(f"error: {error}") from error
    if li:
        report_li(li[0], results)
    if msrp:
        report_msrp(msrp[0], msrp[1], results)
        plot_msrp(msrp[0], msrp[1], results, options.plot)


if __name__ == "__main__":
    main()
