"""Right and wrong hits of the LangChain cache, beside a cosine cache at every threshold.

python -m benchmarks.cache --data DIR

Each set is one stream through one cache. Its first prompts come first, and then their rewordings
and changes, shuffled. As in use, every miss is stored. A hit is right if the answer is one to the
prompt's own meaning, and otherwise wrong. Each meaning is asked at most twice, but for rare twins.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from langchain_core.language_models import SimpleChatModel
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

import spacy_structsim
from benchmarks import datasets
from benchmarks.with_models import cached_encoder, cached_pipeline
from spacy_structsim.integrations.langchain import StructSimCache

__all__ = ["Stream", "cosine_curve", "main", "replay", "stream_of"]

Labelled = tuple[str, str, bool]  # a first prompt, a later one, and whether they ask the same
Hits = list[tuple[str, str]]  # a prompt, and the one whose answer it got

_METHODS = ("aligned", "contextual")
_THRESHOLDS = np.arange(500, 1001) / 1000
_TEMPLATE = (
    "Answer from the context alone. If it does not have the answer, say so.\n\n"
    "Context: Our assistant answers questions on travel, health, cooking and computing. It is open "
    "at all hours, and keeps no record of what it is asked.\n\nQuestion: {}\nAnswer:"
)


class Stream(NamedTuple):
    """Prompts in their order, and for each the first prompt of its meaning."""

    prompts: list[str]
    meanings: dict[str, str]

    @property
    def possible(self) -> int:
        """The right hits of a perfect cache."""
        return len(self.prompts) - len(set(self.meanings.values()))

    def wrong(self, hits: Hits) -> Hits:
        """Those that gave the answer to another meaning."""
        return [(a, b) for a, b in hits if self.meanings[a] != self.meanings[b]]

    def counts(self, hits: Hits) -> tuple[int, int]:
        """Right hits, and wrong ones."""
        wrong = len(self.wrong(hits))
        return len(hits) - wrong, wrong


class _Echo(SimpleChatModel):
    """Its answer is the prompt, which shows whose answer a hit is."""

    @property
    def _llm_type(self) -> str:
        return "echo"

    def _call(self, messages: Any, *args: Any, **kwargs: Any) -> str:
        return messages[-1].content


def stream_of(pairs: Sequence[Labelled]) -> Stream:
    """No prompt comes twice, so no hit is an exact one."""
    later = [b for _, b, _ in pairs]
    random.Random(0).shuffle(later)
    prompts = list(dict.fromkeys([a for a, _, _ in pairs] + later))
    groups = DisjointSet(prompts)
    for a, b, is_same in pairs:
        if is_same:
            groups.merge(a, b)
    return Stream(prompts, {prompt: groups[prompt] for prompt in prompts})


def replay(cache: StructSimCache, stream: Stream) -> Hits:
    """The hits of the real cache, behind a chat model."""
    model = _Echo(cache=cache)
    answers = ((prompt, str(model.invoke(prompt).content)) for prompt in stream.prompts)
    return [(prompt, answer) for prompt, answer in answers if answer != prompt]


def cosine_curve(vectors: NDArray[np.float32], stream: Stream) -> dict[float, tuple[int, int]]:
    """The counts of a cache that answers from the nearest stored prompt, by its threshold."""
    cosines, curve = vectors @ vectors.T, {}
    for threshold in _THRESHOLDS.tolist():
        is_stored, hits = np.zeros(len(vectors), bool), []
        for k, prompt in enumerate(stream.prompts):
            nearest = np.argmax(cosines[k] * is_stored)
            if is_stored[nearest] and cosines[k, nearest] >= threshold:
                hits.append((prompt, stream.prompts[nearest]))
            else:
                is_stored[k] = True
        curve[threshold] = stream.counts(hits)
    return curve


def _of_triples(rows: Sequence[Sequence[str]], template: str = "{}") -> list[Labelled]:
    filled = ([template.format(text) for text in row] for row in rows)
    return [pair for a, b, c in filled for pair in ((a, b, True), (a, c, False))]


def _sets(data: Path | None, medical: int) -> Iterator[tuple[str, list[Labelled]]]:
    for name in ("prompts-dev", "prompts-test"):
        _, *rows = datasets.read_rows(datasets.CASES / f"{name}.tsv")
        yield name, _of_triples(rows)
    yield "prompts-test in a template", _of_triples(rows, _TEMPLATE)
    keys = "anchor", "same", "different"
    paths = [datasets.CASES / "dev.jsonl", datasets.CASES / "reworded-dev.jsonl"]
    for path in paths + ([data.parent / "cases/meaning-triples.jsonl"] if data else []):
        found = datasets.json_lines(path, *keys)
        yield path.stem, _of_triples([[row[key] for key in keys] for row in found])
    if data:
        found = datasets.json_lines(data.parent / "cases/pairs.jsonl", "a", "b", "expected")
        yield "pairs", [(x["a"], x["b"], x["expected"] == "same") for x in found]
        found = datasets.json_lines(data / "jobs/medical-questions.jsonl", "a", "b", "same")
        yield "medical", [(x["a"], x["b"], x["same"]) for x in found[: 2 * medical]]


def _hit_rows(options: argparse.Namespace) -> Iterator[str]:
    encoder = cached_encoder(options.cache)
    pipelines = {name: cached_pipeline(name, options.cache) for name in options.methods}
    yield "| Set | Method | Possible | Right | Wrong | Cosine: right, with no more wrong | Cosine: wrong, with as many right | Cosine at 0.9 | Cosine's most right |"  # noqa: E501
    yield "| --- " * 9 + "|"
    for name, pairs in _sets(options.data, options.medical):
        if options.only and name not in options.only:
            continue
        stream = stream_of(pairs)
        curve = cosine_curve(encoder.encode(stream.prompts), stream)
        most = max(curve.values(), key=lambda x: (x[0], -x[1]))
        for method, nlp in pipelines.items():
            hits = replay(StructSimCache(nlp, min_score=options.min_score), stream)
            right, wrong = stream.counts(hits)
            as_safe = max((r for r, w in curve.values() if w <= wrong), default="never")
            as_good = min((w for r, w in curve.values() if r >= right), default="never")
            cells = [name, method, stream.possible, right, wrong, as_safe, as_good]
            cells += ["{} / {}".format(*point) for point in (curve[0.9], most)]
            yield "| " + " | ".join(map(str, cells)) + " |"
            if options.show:
                yield from (f"    {a[-150:]!r} got {b[-150:]!r}" for a, b in stream.wrong(hits))


def _time_rows(options: argparse.Namespace) -> Iterator[str]:
    """Processor time of a call, with the cache in a file. Its entries are from one template."""
    yield "| Method | Entries | Equal prompt | Rewording | Near miss, and storing | Rewordings found |"  # noqa: E501
    yield "| --- " * 6 + "|"
    forms = (
        "How do I cancel order {}?",
        "How can I cancel order {}?",
        "How do I track order {}?",
    )
    for method in options.methods:
        cache = StructSimCache(spacy_structsim.load(method=method), options.cache / "timed.sqlite")
        cache.clear()
        numbers = range(10_000, 10_000 + options.entries)
        for number in numbers:
            cache.update(forms[0].format(number), "", [])
        cells, asked = [], random.Random(0).sample(numbers, min(50, len(numbers)))
        for form in forms:
            times, found = [], 0
            for prompt in map(form.format, asked):
                start = time.process_time()
                if cache.lookup(prompt, "") is None:
                    cache.update(prompt, "", [])
                else:
                    found += 1
                times.append(time.process_time() - start)
            cells.append((f"{median(times) * 1000:.1f} ms", found))
        times_taken = " | ".join(cell for cell, _ in cells)
        yield f"| {method} | {cache.size:,} | {times_taken} | {cells[1][1]} of {len(asked)} |"


def main() -> int:
    """Print the table of hits, or with --entries that of times."""
    parser = argparse.ArgumentParser(prog="benchmarks.cache", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("--data", type=Path, help="the folder with the public sets; without it, only our cases")
    add("--cache", type=Path, default=Path(".cache/benchmarks"), help="for the models' outputs")
    add("--methods", nargs="+", choices=_METHODS, default=_METHODS)
    add("--only", nargs="+", metavar="SET")
    add("--medical", type=int, default=300, help="how many first questions of that set")
    add("--min-score", type=float, default=0.0)
    add("--show", action="store_true", help="list the wrong hits")
    add("--entries", type=int, help="time the calls to a cache of this size")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    for row in _time_rows(options) if options.entries else _hit_rows(options):
        print(row, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
