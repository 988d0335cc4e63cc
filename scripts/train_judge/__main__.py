"""Train the judge's adapter. Run it again to go on after a stop.

python -m scripts.train_judge --data DIR --output FOLDER
"""

import argparse
from dataclasses import fields
from functools import partial
from pathlib import Path

from benchmarks.parsing import DEFAULT_CACHE
from scripts.train_judge.mix import MIX, Sets
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.trainer import Recipe, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--output", type=Path, required=True, help="gets adapter.safetensors")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the examples")
    parser.add_argument("--judge", default=STOCK_JUDGE, help="the model to start from")
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of examples")
    parser.add_argument("--without", nargs="+", default=[], choices=MIX, metavar="SET")
    for field in fields(Recipe):
        option = "--" + field.name.replace("_", "-")
        parser.add_argument(option, type=type(field.default), default=field.default)
    args = parser.parse_args()
    recipe = Recipe(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    mix = {name: counts for name, counts in MIX.items() if name not in args.without}
    examples = Sets(args.data, args.cache).mixed(mix, args.scale, recipe.seed)
    train(OnnxJudge(args.judge), examples, args.output, recipe, partial(print, flush=True))


if __name__ == "__main__":
    main()
