"""Links from the real Link Grammar parser, one sentence at a time.

The C library runs in a child process (`worker.py`) with limits on time and memory, so that no
text can crash or hang the caller. Each process starts its own child on first use, and its threads
take turns. A sentence that gets no linkage takes the links mapped from spaCy's parse.
"""

import atexit
import json
import os
import re
import subprocess
import sys
import threading
import warnings
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

from spacy_structsim.errors import MissingDependencyError, StructSimWarning
from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.model import WALL, Linkage, LinkArc
from spacy_structsim.structure.parse import Parse

__all__ = ["links_from_link_grammar", "require_link_grammar"]

# Longer sentences only use up the worker's time and memory before they fail.
_MOST_TOKENS = 120
_MOST_CHARACTERS = 2000

# Each becomes one space, which keeps the offsets: controls, other spaces, and lone surrogates.
_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b-\u200f\u2060\ufeff\ud800-\udfff]")


class _ParserProcess:
    """The child process, started when needed and again after it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def require(self) -> None:
        with self._lock:
            self._running()

    def parse(self, text: str) -> list[Any] | str:
        """The sentence's links, or the reason why there are none."""
        with self._lock:
            process = self._running()
            try:
                return self._exchange(process, json.dumps(text).encode() + b"\n")
            except (EOFError, BrokenPipeError):
                return "the parser ran out of time or memory, or crashed"

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with process:
                process.kill()

    def disown(self) -> None:
        """After a fork: leave the parent's child, and any lock that one of its threads held."""
        process, self._process, self._lock = self._process, None, threading.Lock()
        if process is not None:
            process.returncode = 0
            self._close(process)

    @staticmethod
    def _close(process: "subprocess.Popen[bytes]") -> None:
        for pipe in (process.stdin, process.stdout):
            if pipe is not None:
                pipe.close()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is not None and self._process.poll() is None:
            return self._process
        self.stop()
        try:
            self._process = process = subprocess.Popen(
                [sys.executable, "-I", "-S", str(Path(__file__).with_name("worker.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
            )
            problem = self._exchange(process, b"")
        except (EOFError, OSError) as error:
            problem = str(error)
        if problem is not None:
            self.stop()
            raise MissingDependencyError(
                f"Link Grammar could not be loaded: {problem}. Install it with `apt install "
                "link-grammar` (Debian, Ubuntu) or `brew install link-grammar` (macOS), or set "
                'STRUCTSIM_LINK_GRAMMAR to the path of its library. parser="spacy" needs neither.'
            )
        return process

    def _exchange(self, process: "subprocess.Popen[bytes]", request: bytes) -> Any:
        assert process.stdin is not None and process.stdout is not None
        try:
            while request:
                request = request[process.stdin.write(request) :]
            answer = b""
            while not answer.endswith(b"\n"):
                if not (chunk := process.stdout.read(1 << 16)):
                    raise EOFError("its process ended")
                answer += chunk
            return json.loads(answer)
        except BaseException:
            # Even after Ctrl-C: a late answer would be taken for the next sentence's.
            self.stop()
            raise


_worker = _ParserProcess()
atexit.register(_worker.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_worker.disown)


def require_link_grammar() -> None:
    """Start the parser, or raise an error that says how to install it."""
    _worker.require()


def links_from_link_grammar(parse: Parse) -> Linkage:
    """Link Grammar's links between tokens, without those to the right wall."""
    offsets = parse.offsets()
    linkage: Linkage = []
    mapped: Linkage | None = None
    for start, end in parse.sentences():
        text = _UNSAFE.sub(" ", parse.text(start, end)).rstrip()
        if not any(map(str.isalnum, text)):
            continue
        too_long = end - start > _MOST_TOKENS or len(text) > _MOST_CHARACTERS
        answer = "it is too long" if too_long else _worker.parse(text)
        if isinstance(answer, str):
            warnings.warn(
                f"Link Grammar could not parse {text[:60]!r}: {answer}. "
                "This sentence has links mapped from spaCy's parse instead.",
                StructSimWarning,
                stacklevel=2,
            )
            mapped = links_from_parse(parse) if mapped is None else mapped
            first, last = (bisect_left(mapped, i, key=lambda arc: arc.right) for i in (start, end))
            linkage += mapped[first:last]
        else:
            linkage += _arcs(parse, offsets, offsets[start], answer)
    return linkage


def _arcs(parse: Parse, offsets: list[int], origin: int, links: list[Any]) -> Linkage:
    arcs = set()
    for label, left, right in links:
        if any(word and word[0] >= word[1] for word in (left, right)):
            continue
        first, second = (
            _token(parse, offsets, origin + word[0], origin + word[1]) if word else WALL
            for word in (left, right)
        )
        if first < second:
            # Each idiom, such as "as well as", has labels of its own, which mean nothing.
            arcs.add(LinkArc("ID" if label.startswith(("_", "ID")) else label, first, second))
        # "Didn't" is one word to Link Grammar. Its "n't" gets the link that "did not" has.
        for i in (first, second):
            is_joined = i != WALL and parse.words[i].isalpha() and not parse.spaces[i]
            if is_joined and parse.word_after(i) in ("n't", "not"):
                arcs.add(LinkArc("N", i, i + 1))
    return sorted(arcs, key=lambda arc: (arc.right, arc.left, arc.label))


def _token(parse: Parse, offsets: list[int], start: int, end: int) -> int:
    """The token for a range of characters: of several ("well-known", "don't"), their head."""
    tokens = range(bisect_right(offsets, start) - 1, min(bisect_left(offsets, end), len(parse)))
    heads = [i for i in tokens if parse.heads[i] == i or parse.heads[i] not in tokens]
    words = [i for i in heads if parse.deps[i] not in ("punct", "neg", "case")]
    return (words or heads or [len(parse) - 1])[-1]
