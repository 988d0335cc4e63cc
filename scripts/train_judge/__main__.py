"""Train the judge's adapter. Run it again to go on after a stop.

python -m scripts.train_judge --data DIR --output FOLDER
"""

import argparse
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from benchmarks.parsing import DEFAULT_CACHE
from scripts.train_judge.mix import RUNS, Sets
from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge
from spacy_structsim.training.trainer import Recipe, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--output", type=Path, required=True, help="gets adapter.safetensors")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="for the examples")
    parser.add_argument("--judge", default=STOCK_JUDGE, help="the model to start from")
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of examples")
    parser.add_argument("--without", nargs="+", default=[], choices=RUNS[-1].mix, metavar="SET")
    parser.add_argument("--first-run", type=int, default=1, help="skip those before it")
    settings = [field for field in fields(Recipe) if field.name != "kept"]
    for field in settings:
        option = "--" + field.name.replace("_", "-")
        parser.add_argument(option, type=type(field.default), default=field.default)
    args = parser.parse_args()
    recipe = Recipe(**{field.name: getattr(args, field.name) for field in settings})
    sets, judge = Sets(args.data, args.cache), args.judge
    for k, (whole, rate, kept) in list(enumerate(RUNS))[args.first_run - 1 :]:
        own = replace(
            recipe, learning_rate=recipe.learning_rate * rate, kept=kept, seed=recipe.seed + k
        )
        folder = args.output if k + 1 == len(RUNS) else args.output / f"run-{k + 1}"
        mix = {name: counts for name, counts in whole.items() if name not in args.without}
        examples = sets.mixed(mix, args.scale, own.seed)
        train(OnnxJudge(judge), examples, folder, own, partial(print, flush=True))
        judge = folder


if __name__ == "__main__":
    main()
