"""The rows that time a new process."""

import os
import resource
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed.common import MODEL, Rows, Texts, spread

__all__ = ["blank", "command", "first_score"]

# spacy.blank loads every factory's entry point. Ours are loaded just before, on their own clock.
_BLANK = """
import spacy
from importlib.metadata import distribution
ours = distribution("spacy-structsim").entry_points.select(group="spacy_factories")
imported = process_time()
for entry in ours:
    entry.load()
loaded = process_time()
spacy.blank("en")
print(imported, loaded - imported, process_time() - loaded)
"""
_PARSE = f"""
import spacy
spacy.load({MODEL!r})(argv[1])
print(process_time())
"""
_SCORE = f"""
import spacy_structsim
nlp = spacy_structsim.load({MODEL!r})
nlp(argv[1])._.struct_similarity(nlp(argv[2]))
print(process_time())
"""


@contextmanager
def _keeping_bytecode() -> Iterator[dict[str, str]]:
    """An environment in which bytecode is kept, as it is for an installed package."""
    with TemporaryDirectory() as folder:
        cache = os.environ.get("PYTHONPYCACHEPREFIX", folder)
        yield {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}


@contextmanager
def _runner() -> Iterator[Callable[..., list[float]]]:
    """Runs code in a new process."""
    with _keeping_bytecode() as env:
        prelude = "from sys import argv\nfrom time import process_time\n"

        def run(code: str, *arguments: str) -> list[float]:
            command = [sys.executable, "-c", prelude + code, *arguments]
            return list(map(float, subprocess.check_output(command, env=env).split()))

        yield run


def blank(options: Namespace) -> Rows:
    """What our entry points add for someone who does not use them."""
    with _runner() as run:
        _, *runs = [run(_BLANK) for _ in range(1 + options.rounds)]
    start, ours, call = map(median, zip(*runs, strict=True))
    yield (
        'time added to `spacy.blank("en")`',
        f"{ours * 1000:.1f} ms",
        f"the call: {call * 1000:.0f} ms; `import spacy`: {start * 1000:,.0f} ms",
        f"{ours / call:.1%} of the call; {ours / (start + call):.1%} of both",
    )


def first_score(options: Namespace) -> Rows:
    """From the interpreter's start to a score, against the same to a parse."""
    pairs = zip(*Texts(options.data).take(1 + options.rounds), strict=True)
    with _runner() as run:
        _, *runs = [(run(_SCORE, *pair)[0], run(_PARSE, *pair)[0]) for pair in pairs]
    ours, peer = map(median, zip(*runs, strict=True))
    yield (
        "a new process to its first score",
        f"{ours:.2f} s",
        f"`spacy.load` and one parse: {peer:.2f} s",
        spread(x / y for x, y in runs) + " as long",
    )


def _whole(*arguments: str, env: dict[str, str]) -> float:
    """The processor time of a Python process, with its exit."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *arguments], env=env, stdout=subprocess.DEVNULL, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def command(options: Namespace) -> Rows:
    """`structsim`, against a process that only loads spaCy's pipeline."""
    pairs = zip(*Texts(options.data).take(1 + options.rounds), strict=True)
    ours, load = ("-m", "spacy_structsim"), ("-c", f"import spacy; spacy.load({MODEL!r})")
    with _keeping_bytecode() as env:
        _, *runs = [
            [_whole(*x, env=env) for x in ((*ours, "compare", *pair), (*ours, "--help"), load)]
            for pair in pairs
        ]
    for k, name in enumerate(("compare", "--help")):
        yield (
            f"`structsim {name}`",
            f"{median(x[k] for x in runs):.2f} s",
            f"`spacy.load`: {median(x[-1] for x in runs):.2f} s",
            spread(x[k] / x[-1] for x in runs) + " as long",
        )
