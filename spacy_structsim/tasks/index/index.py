"""The index itself. A text that was added under several ids is parsed and stored once, as a row."""

import os
from collections.abc import Iterable
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.parallel import Workers
from spacy_structsim.parse import Parse
from spacy_structsim.pipeline.comparison import Comparison
from spacy_structsim.pipeline.passage import AnyPassage, DocPassage
from spacy_structsim.tasks.arguments import as_count
from spacy_structsim.tasks.corpus.keys import keys_of
from spacy_structsim.tasks.corpus.reading import Id, Progress, checked_ids, read_all
from spacy_structsim.tasks.corpus.records import doc_of, unpack
from spacy_structsim.tasks.index import folder
from spacy_structsim.tasks.index.hits import Hit
from spacy_structsim.tasks.index.shortlist import Shortlist
from spacy_structsim.tasks.texts import (
    as_text,
    check_length,
    clean,
    component_of,
    each_fitting,
    parse,
)

__all__ = ["Index"]

_SHORTLIST = 32  # texts compared in full, unless k asks for more
_SMALL = 128  # an index of no more texts needs no shortlist
_SPARE = 3  # texts past k that a slow method scores, of those on the shortlist
_PREPARED = 4096  # rows whose prepared form is kept


class Index:
    """Parsed texts to search, under the method and settings of the pipeline's `struct_sim`.

    Threads may search at once, but not while one adds.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._scorer = nlp, component_of(nlp).scorer
        self._rows: dict[Id, int] = {}  # in the order of adding
        self._texts: list[str] = []  # this and the next two go by row
        self._ids: list[list[Id]] = []
        self._records: list[bytes] = []
        self._by_text: dict[str, int] = {}
        self._shortlist = Shortlist()
        self._passages: dict[int, AnyPassage] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __contains__(self, id: object) -> bool:
        return id in self._rows

    def __repr__(self) -> str:
        return f"Index({len(self):,} texts, method={self._scorer.settings.method!r})"

    def add(
        self,
        texts: Iterable[str],
        ids: Iterable[Id] | None = None,
        *,
        workers: int = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Parse and keep the texts: all of them, or after an error none.

        Ids are strings or integers, each used once. By default they count the index's texts from 0.
        """
        self._check_settings()
        pool = Workers(self._nlp, workers=workers, scheduler=scheduler)
        given = list(each_fitting(self._nlp, texts, "texts"))
        names = checked_ids(ids, len(given), len(self))
        seen: set[Id] = set()
        for name in names:
            if name in seen or name in self._rows:
                where = "is given twice" if name in seen else "is in the index already"
                raise InputError(f"The id {name!r} {where}. Give each text an id of its own.")
            seen.add(name)
        new = [text for text in dict.fromkeys(given) if text not in self._by_text]
        records: list[bytes] = []
        if new:
            with pool:
                records, keys = read_all(pool, new, progress)
            if progress:
                progress("Indexing the vectors")
            self._shortlist = self._shortlist.extended(keys)
        self._enter(new, records)
        self._name(names, [self._by_text[text] for text in given])

    def search(self, text: str, k: int = 10, *, shortlist: int | None = None) -> list[Hit]:
        """The `k` best texts, best first, with the scores that `struct_similarity` gives.

        `shortlist` is how many texts are compared in full; `len(index)` compares all.
        A blank query finds nothing.
        """
        self._check_settings()
        k = as_count(k, "k")
        size = max(_SHORTLIST, 2 * k, _SMALL * (len(self._texts) <= _SMALL))
        if shortlist is not None:
            size = max(k, as_count(shortlist, "shortlist"))
        text = check_length(self._nlp, as_text(text, "The query"), "The query")
        cleaned = clean(text)
        if not self._texts or not cleaned.text.strip():
            return []
        query = DocPassage(next(parse(self._nlp, [cleaned])))
        rows = set(self._shortlist.rows_for(keys_of([query], self._scorer), size))
        if text in self._by_text:
            rows.add(self._by_text[text])
        chosen = sorted(rows)
        if shortlist is None:
            others = list(map(self._passage, chosen))
            chosen = [chosen[i] for i in self._scorer.promising(query, others, k + _SPARE)]
        hits: list[Hit] = []
        for score, row in self._ranked(query, chosen, text):
            source = text, partial(_compare, self._nlp, query.doc, self._records[row])
            names = self._ids[row][: k - len(hits)]
            hits += [Hit(name, self._texts[row], score, source) for name in names]
        return hits

    def to_disk(self, path: str | os.PathLike[str]) -> None:
        """Write the index as a folder, which replaces an earlier index only when it is whole."""
        self._check_settings()
        ids, rows = list(self._rows), list(self._rows.values())
        contents = folder.Contents(ids, rows, self._texts, self._records, self._shortlist)
        folder.write(path, self._nlp, contents)

    @classmethod
    def from_disk(cls, path: str | os.PathLike[str], nlp: Language) -> "Index":
        """Open an index that was made with the same spaCy pipeline and settings as `nlp` has."""
        index = cls(nlp)
        contents = folder.read(path, nlp)
        index._enter(contents.texts, contents.records)
        index._name(contents.ids, contents.rows)
        index._shortlist = contents.shortlist
        return index

    def _enter(self, texts: list[str], records: list[bytes]) -> None:
        self._by_text.update((text, row) for row, text in enumerate(texts, len(self._texts)))
        self._texts += texts
        self._records += records
        self._ids += [[] for _ in texts]

    def _name(self, ids: list[Id], rows: list[int]) -> None:
        for name, row in zip(ids, rows, strict=True):
            self._rows[name] = row
            self._ids[row].append(name)

    def _ranked(self, query: DocPassage, rows: list[int], text: str) -> list[tuple[float, int]]:
        """Of equal scores, the query's very text comes first, and then the earliest."""
        scores = self._scorer.matrix([query], list(map(self._passage, rows)))[0].tolist()
        pairs = zip(scores, rows, strict=True)
        return sorted(pairs, key=lambda pair: (-pair[0], self._texts[pair[1]] != text))

    def _passage(self, row: int) -> AnyPassage:
        found = self._passages.get(row)
        if found is None:
            found = unpack(self._records[row])
            if found.linkage is None or self._scorer.method().reads_tokens:
                found = DocPassage(_doc(self._nlp, found.parse))
            if len(self._passages) >= _PREPARED:
                self._passages = {}
            self._passages[row] = found
        return found

    def _check_settings(self) -> None:
        if component_of(self._nlp).scorer.key != self._scorer.key:
            raise SettingsError(
                "The pipeline's struct_sim settings changed after this index was made. "
                "Put them back, or make a new Index."
            )


def _doc(nlp: Language, stored: Parse) -> Doc:
    """What another package's component puts on tokens is not stored, so it takes a new parse."""
    if component_of(nlp).scorer.method().reads_tokens:
        return nlp(stored.text(0, len(stored)).strip())
    return doc_of(stored, nlp)


def _compare(nlp: Language, query: Doc, record: bytes) -> Comparison:
    return component_of(nlp).compare(query, _doc(nlp, unpack(record).parse))
