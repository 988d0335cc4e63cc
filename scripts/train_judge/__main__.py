"""Train the judge's adapter. Run it again to go on after a stop.

python -m scripts.train_judge --data DIR --output FOLDER
"""

import argparse
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from benchmarks.parsing import DEFAULT_CACHE
from scripts.train_judge.mix import FURTHER, MIX, Sets
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.trainer import Recipe, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--output", type=Path, required=True, help="gets adapter.safetensors")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the examples")
    parser.add_argument("--judge", default=STOCK_JUDGE, help="the model to start from")
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of examples")
    parser.add_argument("--without", nargs="+", default=[], choices=FURTHER, metavar="SET")
    for field in fields(Recipe):
        option = "--" + field.name.replace("_", "-")
        parser.add_argument(option, type=type(field.default), default=field.default)
    args = parser.parse_args()
    recipe = Recipe(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    sets, judge = Sets(args.data, args.cache), args.judge
    gentler = replace(recipe, learning_rate=recipe.learning_rate / 2, seed=recipe.seed + 1)
    for whole, own, folder in (
        (MIX, recipe, args.output / "first"),
        (FURTHER, gentler, args.output),
    ):
        mix = {name: counts for name, counts in whole.items() if name not in args.without}
        examples = sets.mixed(mix, args.scale, own.seed)
        train(OnnxJudge(judge), examples, folder, own, partial(print, flush=True))
        judge = folder


if __name__ == "__main__":
    main()
