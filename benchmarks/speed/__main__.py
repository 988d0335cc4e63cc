"""Speed and memory on one core, each beside its peer, as a Markdown table.

python -m benchmarks.speed --data DIR [--only ROW...] [--long]
"""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

__all__ = ["main"]

# Each row is the function of its name, in this module of the package.
ROWS = {
    "end_to_end": "times",
    "add_pipe": "times",
    "paper_matrices": "times",
    "aligned_matrix": "times",
    "one_pair": "times",
    "wu_palmer": "times",
    "blank": "starts",
    "first_score": "starts",
    "command": "starts",
    "footprint": "memory",
    "matrix_memory": "memory",
    "odd_texts": "growth",
    "stream": "memory",
    "documents": "memory",
    "growth": "growth",
    "workers": "times",
}
LONG = ("stream", "documents", "growth", "workers")

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benchmarks.speed", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder with stsb/ and msrp/")
    add("--only", nargs="+", choices=ROWS, metavar="ROW", help=f"some of: {', '.join(ROWS)}")
    add("--long", action="store_true", help=f"also run {', '.join(LONG)}, which take minutes")
    add("--rounds", type=int, default=5, help="how often the timings alternate")
    add("--aligned-size", type=int, default=200, help="the side of aligned's matrix")
    add("--stream-texts", type=int, default=100_000, help="how many texts to stream")
    add("--repeats", type=int, default=4, help="how often the workers get the 5,000 pairs")
    add("--torch-python", type=Path, help="a Python that has sentence-transformers")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0, for NLTK")
    add("--row", choices=ROWS, help=argparse.SUPPRESS)  # marks the process that runs one row
    return parser


def _hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.is_file() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor() or platform.machine()
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()}; Python "
        f"{platform.python_version()}, spaCy {version('spacy')}, NumPy {version('numpy')}."
    )


def _print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> int:
    """Run each row in a new process, so that no row warms another's caches."""
    parser = _parser()
    options = parser.parse_args()
    if not 1 <= options.rounds <= 10:
        parser.error("--rounds must be from 1 to 10, as each round needs new texts.")
    if options.row:
        module = import_module(f"benchmarks.speed.{ROWS[options.row]}")
        for cells in getattr(module, options.row)(options):
            _print_row(cells)
        return 0
    print(_hardware(), end="\n\n")
    _print_row(["work", "ours", "peer", "result"])
    _print_row(["---"] * 4)
    status = 0
    for row in options.only or [row for row in ROWS if options.long or row not in LONG]:
        command = [sys.executable, "-m", "benchmarks.speed", *sys.argv[1:], "--row", row]
        if subprocess.run(command, env={**os.environ, **_ONE_THREAD}).returncode:
            print(f"The row {row} failed.", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
