"""Text formats: separated values, JSON Lines, and plain lines."""

import csv
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from spacy_structsim.cli.files.cells import is_fence, is_known_name, parse_label
from spacy_structsim.cli.files.source import SAMPLE, Layout, Line, RawRow, notify
from spacy_structsim.errors import InputError

__all__ = ["text_records"]

_SEPARATORS = "\t;|,"  # on a tie the first wins: prose and decimals hold the later ones
_TALLEST = 10_000  # lines in a row; a quote that is open for longer was never meant to close
_DEEPEST = 100  # lists and objects inside each other; writing them out takes a call for each
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')


def text_records(lines: Iterator[Line], name: str, suffix: str, layout: Layout) -> Iterator[RawRow]:
    """The records of a text file, whose format is inferred from its first lines."""
    csv.field_size_limit(2**31 - 1)
    first = next((line for line in lines if line[1].strip() and not is_fence(line[1])), None)
    if first is None:
        return iter(())
    sample = [first, *islice(lines, 5 * SAMPLE)]
    separator = layout.separator or {"tsv": "\t"}.get(layout.format or "")
    if layout.format == "lines":
        return _plain(chain(sample, lines))
    if layout.format == "jsonl" or (not layout.format and _is_json(first[1], suffix)):
        bare = (line for line in chain(sample, lines) if not is_fence(line[1]))
        return _json_array(bare, name) if first[1].lstrip().startswith("[") else _json_lines(bare)
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', first[1]):  # Excel's
        separator, sample = separator or hint[1], sample[1:]
    tabular = bool(layout.format) or suffix in (".csv", ".tsv")
    separator = separator or _find_separator(sample, tabular)
    if not separator:
        return _split(chain(sample, lines), "\0", 1) if tabular else _plain(chain(sample, lines))
    width = _usual_width(list(_split(sample, separator, 0)))[0]
    if separator == "\t" and _has_bare_quotes(sample):
        return (RawRow(n, text.rstrip("\n").split("\t")) for n, text in chain(sample, lines))
    return _split(chain(sample, lines), separator, width, name)


def _plain(lines: Iterable[Line]) -> Iterator[RawRow]:
    return (RawRow(number, [text.rstrip("\n")]) for number, text in lines)


def _is_json(line: str, suffix: str) -> bool:
    return suffix in (".jsonl", ".ndjson", ".json") or bool(
        re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*$', line)
    )


def _json_lines(lines: Iterable[Line]) -> Iterator[RawRow]:
    for number, text in lines:
        if text.strip():
            try:
                yield _json_record(number, json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                reason = getattr(error, "msg", error)
                yield RawRow(number, {}, f"this is not one JSON object ({reason})")


def _json_array(lines: Iterator[Line], name: str) -> Iterator[RawRow]:
    """One array of objects. Unlike the other formats, it is held in memory."""
    line, text = next(lines)
    text += "".join(more for _, more in lines)
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    counted, end = 0, text.index("[") + 1
    while True:
        start = gap.match(text, end).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, start), start
        if text.startswith("]", start) and not text[start + 1 :].strip():
            return
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{name}, line {line}: this is not a JSON array of objects. "
                "Write one object on each line."
            ) from error
        yield _json_record(line, value)


def _json_record(line: int, value: object) -> RawRow:
    if isinstance(value, str):
        return RawRow(line, {"text": value})
    if not isinstance(value, dict):
        return RawRow(line, {}, 'this is not a JSON object, such as {"text": "..."}')
    if _is_too_deep(value):
        return RawRow(line, {}, f"this JSON is nested more than {_DEEPEST} deep")
    return RawRow(line, value)


def _is_too_deep(value: dict[str, Any]) -> bool:
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        members = chain.from_iterable(x.values() if isinstance(x, dict) else x for x in level)
        if not (level := [x for x in members if isinstance(x, dict | list)]):
            return False
    return True


def _split(lines: Iterable[Line], separator: str, width: int, name: str = "") -> Iterator[RawRow]:
    """CSV's rules where a row follows them. Where it does not, its quotes are part of the text."""
    source = iter(lines)
    ahead: deque[Line] = deque()

    def take(taken: list[Line]) -> Iterator[str]:
        yield taken[0][1]
        while len(taken) < _TALLEST and (line := ahead.popleft() if ahead else next(source, None)):
            taken.append(line)
            yield line[1]

    # csv takes no NUL for a separator before Python 3.11; lines never hold one.
    delimiter = separator if separator != "\0" else "\uffff"
    while line := ahead.popleft() if ahead else next(source, None):
        number, text = line
        bare = text.rstrip("\n").split(separator)
        if '"' not in text:
            yield RawRow(number, bare)
            continue
        taken = [line]
        cells: list[str] | None
        try:
            cells = next(
                csv.reader(take(taken), delimiter=delimiter, strict=True, skipinitialspace=True)
            )
        except csv.Error:
            cells = _without_padding(text, delimiter)
        else:
            if len(taken) > 1 and all(x.count(separator) + 1 == width for _, x in taken):
                if separator == "\t":  # two stray quotes, with whole rows between them
                    cells = None
                elif name and width > 2:
                    notify(
                        f"{name}, lines {number} to {taken[-1][0]}: quotes join these into one "
                        "row. If they are separate rows, close the quote on the first."
                    )
            if cells is not None:
                yield RawRow(number, cells)
                continue
        ahead.extendleft(reversed(taken[1:]))
        cells = cells or bare
        if width and len(cells) != width:
            yield RawRow(number, cells, 'a quote is out of place; in a quoted cell, write " as ""')
        else:
            yield RawRow(number, cells)


def _without_padding(text: str, delimiter: str) -> list[str] | None:
    """The cells of a row whose only fault is spaces after its closing quotes."""
    tight = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text)
    try:
        return next(csv.reader([tight], delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def _has_bare_quotes(sample: list[Line]) -> bool:
    """Whether quotes are text, as in MSRP: a writer that quotes leaves none inside a bare cell."""
    bare = quoted = 0
    for _, text in sample:
        for cell in text.rstrip("\n").split("\t"):
            if _QUOTED.fullmatch(cell.strip()):
                quoted += 1
            elif '"' in cell.replace('""', "").strip().strip('"'):
                bare += 1
    return bare > quoted


def _usual_width(records: list[RawRow]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it."""
    widths = Counter(len(r.cells) for r in records if any(map(str.strip, r.cells)))
    width = max(widths, key=lambda n: (widths[n], n), default=1)
    return width, widths[width] / max(1, widths.total())


def _find_separator(sample: list[Line], tabular: bool) -> str | None:
    """The one that splits off known column names, or else gives rows of one width."""
    ranks = {}
    for separator in _SEPARATORS:
        records = [r for r in _split(sample, separator, 0) if any(map(str.strip, r.cells))]
        rows = [record.cells for record in records if len(record.cells) > 1]
        if not rows:
            continue
        width = Counter(map(len, rows)).most_common(1)[0][0]
        share = sum(len(row) == width for row in rows) / len(records)
        named = max(
            (
                sum(map(is_known_name, row))
                for row in (record.cells for record in records[:10])
                if len(row) > 1 and all(len(cell.split()) < 5 for cell in row)
            ),
            default=0,
        )
        labelled = sum(any(parse_label(c) is not None for c in (r[0], r[-1])) for r in rows)
        texts = [text for _, text in sample if separator in text]
        spaced = sum(not re.search(rf"{re.escape(separator)}(?!\s|\d\d\d\b)", x) for x in texts)
        prose = separator in ",;" and spaced > len(texts) / 2 and labelled <= len(rows) / 2
        if (named > 1 and (share > 0.2 or not prose)) or (named and share > 0.5):
            ranks[separator] = named, share
        elif share >= 0.5 and (not prose or (tabular and share == 1)):
            ranks[separator] = 0, share
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best and not ranks[best][0] and is_known_name(sample[0][1].strip('"\n')):
        return None  # one column under its name, whatever its texts hold
    return best
