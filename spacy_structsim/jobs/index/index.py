"""The index itself: adding, removing, searching, and keeping it on disk."""

import os
from collections.abc import Collection, Container, Iterable
from dataclasses import replace as with_fields
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.forks import ForkSafeLock
from spacy_structsim.jobs.arguments import Progress, as_count, as_list, as_progress, as_share
from spacy_structsim.jobs.calibrate import Calibration, calibrate_search
from spacy_structsim.jobs.corpus.keys import keys_of
from spacy_structsim.jobs.corpus.reading import Id, checked_ids, read_all, spelt_as
from spacy_structsim.jobs.corpus.records import doc_of, unpack
from spacy_structsim.jobs.index import folder
from spacy_structsim.jobs.index.entries import (
    Entries,
    Stored,
    checked_data,
    checked_groups,
    not_found,
)
from spacy_structsim.jobs.index.groups import GroupRanker
from spacy_structsim.jobs.index.hits import Hit
from spacy_structsim.jobs.index.merging import Base, merged
from spacy_structsim.jobs.index.wording import respelt
from spacy_structsim.jobs.texts import (
    as_text,
    check_length,
    clean,
    component_of,
    each_fitting,
    parse,
)
from spacy_structsim.parallel import Workers
from spacy_structsim.pipeline.comparison import Comparison
from spacy_structsim.pipeline.passage import AnyPassage, DocPassage
from spacy_structsim.structure.parse import Parse

__all__ = ["Index", "entries_of"]

_SHORTLIST = 32  # texts compared in full, unless k asks for more
_SMALL = 128  # an index of no more texts needs no shortlist
_SPARE = 3  # texts past k that a slow method scores, of those on the shortlist
_PREPARED = 4096  # rows whose prepared form is kept


class Index:
    """Parsed texts to search, under the method and settings of the pipeline's `struct_sim`.

    Threads may search, add and remove at once. A search sees all of a change, or none of it.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp, self._scorer = nlp, component_of(nlp).scorer
        self._held = Entries()
        self._bases: dict[Path, Base] = {}  # of each folder that was read or written
        self._changing = ForkSafeLock()
        self._groups = GroupRanker(nlp)
        self._passages: dict[bytes, AnyPassage] = {}  # by record

    def __len__(self) -> int:
        return len(self._held.by_id)

    def __contains__(self, id: object) -> bool:
        by_id = self._held.by_id
        return spelt_as(id, by_id) in by_id

    def __repr__(self) -> str:
        return f"Index({len(self):,} texts, method={self._scorer.settings.method!r})"

    def add(
        self,
        texts: Iterable[str],
        ids: Iterable[Id] | None = None,
        groups: Iterable[Id | None] | None = None,
        data: Iterable[Any] | None = None,
        *,
        replace: bool = False,
        workers: int = 1,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Parse and keep the texts: all of them, or after an error none.

        Args:
            texts: The texts to be found.
            ids: Strings or integers, each used once; 7 and "7" are one id. By default they count
                the texts from 0.
            groups: A name or None for each text. Texts of one group are phrasings of one intent.
            data: Any JSON value for each text, which hits bring back.
            replace: Whether a text whose id is in the index takes that entry's place.
            workers: How many local processes work; -1 is one for each core.
            scheduler: The address of a Dask cluster, to work there instead.
            progress: Is called with a line of text for each step.
        """
        self._check_settings()
        progress = as_progress(progress)
        pool = Workers(self._nlp, workers=workers, scheduler=scheduler)
        given = list(each_fitting(self._nlp, texts, "texts"))
        if replace and ids is None:
            raise InputError("replace=True needs the ids of the entries to replace.")
        own = None if ids is None else checked_ids(ids, len(given))
        tags, values = checked_groups(groups, len(given)), checked_data(data, len(given))
        with self._changing:
            held = self._held
            names = _spelt(own or checked_ids(None, len(given), held.added), held.by_id)
            _check_new(names, {} if replace else held.by_id)
            if new := [text for text in dict.fromkeys(given) if text not in held.rows]:
                with pool:
                    records, keys = read_all(pool, new, progress)
                progress("Indexing the vectors")
                held = held.with_rows(new, records, keys)
            tags = _spelt(tags, self._held.groups) if any(x is not None for x in tags) else tags
            entries = map(Stored, map(held.rows.__getitem__, given), tags, values)
            self._held = held.with_entries(dict(zip(names, entries, strict=True)))

    def remove(self, ids: Iterable[Id] = (), *, groups: Iterable[Id] = ()) -> None:
        """Drop entries: all of them, or after an error none. A group that stays keeps its data.

        Args:
            ids: The ids of entries to drop.
            groups: Groups whose every entry is dropped.
        """
        given = as_list(ids, "ids")
        names, wanted = checked_ids(given, len(given)), checked_groups(groups, None)
        with self._changing:
            held = self._held
            names, wanted = _spelt(names, held.by_id), _spelt(wanted, held.groups)
            _check_known(names, held.by_id, "id")
            _check_known(wanted, held.groups, "group")
            members = (name for group in wanted if group is not None for name in held.groups[group])
            self._held = held.without({*names, *members})

    def search(
        self,
        text: str,
        k: int = 10,
        *,
        shortlist: int | None = None,
        min_score: float = 0.0,
        fix_typos: bool | None = None,
    ) -> list[Hit]:
        """The best texts, best first, with the scores that `struct_similarity` gives.

        An index with groups gives one hit for each, scored on its phrasings together.

        Args:
            text: The query. A blank one finds nothing.
            k: The most hits to give.
            shortlist: How many texts are considered; `len(index)` is all.
            min_score: Hits that score less are left out.
            fix_typos: Whether to mend the query's typos. By default, only if there are groups.
        """
        self._check_settings()
        held, k, least = self._held, as_count(k, "k"), as_share(min_score, "min_score")
        if shortlist is not None:
            shortlist = max(k, as_count(shortlist, "shortlist"))
        text = check_length(self._nlp, as_text(text, "The query"), "The query")
        is_mending = bool(held.groups) if fix_typos is None else fix_typos
        meant = respelt(text, held.vocabulary) if is_mending else text
        cleaned = clean(meant)
        if not held.texts or not cleaned.text.strip():
            return []
        query = DocPassage(next(parse(self._nlp, [cleaned])))
        if held.groups:
            passage = partial(self._passage, held)
            ranked = self._groups.ranked(held, query, meant, k, shortlist, passage)
        else:
            ranked = self._ranked(held, query, meant, k, shortlist)
        typed = query.doc if meant == text else next(parse(self._nlp, [clean(text)]))
        return [self._hit(held, name, x, text, typed) for x, name in ranked if x >= least]

    def calibrate(
        self, queries: Iterable[str], expected: Iterable[Id | None], *, precision: float = 0.95
    ) -> Calibration:
        """Find the `min_score` that answers most queries, with the wanted share of them right.

        Args:
            queries: Queries as your users put them.
            expected: For each, the group or the id of the right hit, or None if it has none.
            precision: The wanted share of right answers, from 0 to 1.
        """
        wanted, held = as_share(precision, "precision"), self._held
        texts = list(each_fitting(self._nlp, queries, "queries"))
        labels = checked_groups(as_list(expected, "expected"), len(texts), "expected")
        labels = [
            x if x in held.groups else spelt_as(x, held.by_id) for x in _spelt(labels, held.groups)
        ]
        _check_known([x for x in labels if x is not None], held.groups | held.by_id, "group or id")
        scores, rights = [], []
        for text, label in zip(texts, labels, strict=True):
            for hit in self.search(text, 1):
                scores.append(hit.score)
                rights.append(label == (hit.group if label in held.groups else hit.id))
        return calibrate_search(scores, rights, [x is not None for x in labels], wanted)

    def to_disk(self, path: str | os.PathLike[str]) -> None:
        """Write the index as a folder, which replaces an earlier index only when it is whole.

        If another writer has saved there since this copy read or wrote that folder, both get the
        changes of both. If those conflict, it is an error, and neither is changed.

        Args:
            path: A new or empty folder, or that of an index.
        """
        self._check_settings()
        folder.check_free(path)
        place = folder.place_of(path)
        with self._changing, folder.locked(path):
            held = self._up_to_date(path, self._bases.get(place))
            held = with_fields(held, shortlist=held.shortlist.for_saving())
            base = Base.of(folder.write(path, self._nlp, held), held)
            self._held, self._bases = held, {**self._bases, place: base}

    @classmethod
    def from_disk(cls, path: str | os.PathLike[str], nlp: Language) -> "Index":
        """Open an index that `to_disk` wrote.

        Args:
            path: Its folder.
            nlp: A pipeline with the parser and the settings that the index was made with.
        """
        index = cls(nlp)
        index._held, checksum = folder.read(path, nlp)
        index._bases = {folder.place_of(path): Base.of(checksum, index._held)}
        return index

    def _up_to_date(self, path: str | os.PathLike[str], base: Base | None) -> Entries:
        """The entries, with what others have saved since `base`."""
        if base is None or folder.checksum_of(path) in (None, base.checksum):
            return self._held
        theirs, _ = folder.read(path, self._nlp)
        try:
            return merged(base.entries, self._held, theirs)
        except InputError as conflict:
            raise InputError(
                f"Another writer saved the index {path} after this copy, and {conflict}. Nothing "
                "was written. Open it again and repeat your changes, or save this copy to another "
                "folder. Writers that add at once need ids of their own."
            ) from None

    def _ranked(
        self, held: Entries, query: DocPassage, text: str, k: int, shortlist: int | None
    ) -> list[tuple[float, Id]]:
        """Of equal scores, the query's very text comes first, and then the earliest."""
        size = shortlist or max(_SHORTLIST, 2 * k, _SMALL * (len(held.texts) <= _SMALL))
        found = set(held.shortlist.rows_for(keys_of([query], self._scorer), size))
        if text in held.rows:
            found.add(held.rows[text])
        rows = sorted(found)
        others = [self._passage(held, row) for row in rows]
        if shortlist is None:
            places = self._scorer.promising(query, others, k + _SPARE)
            rows, others = [rows[i] for i in places], [others[i] for i in places]
        pairs = zip(self._scorer.matrix([query], others)[0].tolist(), rows, strict=True)
        ranked = sorted(pairs, key=lambda pair: (-pair[0], held.texts[pair[1]] != text))
        return [(score, name) for score, row in ranked for name in held.ids[row][:k]][:k]

    def _hit(self, held: Entries, name: Id, score: float, text: str, query: Doc) -> Hit:
        row, group, _ = held.by_id[name]
        source = text, partial(_compare, self._nlp, query, held.records[row])
        return Hit(name, held.texts[row], score, source, group, held.data_of(name))

    def _passage(self, held: Entries, row: int) -> AnyPassage:
        record = held.records[row]
        found = self._passages.get(record)
        if found is None:
            found = unpack(record)
            if found.linkage is None or self._scorer.method().reads_tokens:
                found = DocPassage(_doc(self._nlp, found.parse))
            if len(self._passages) >= _PREPARED:
                self._passages = {}
            self._passages[record] = found
        return found

    def _check_settings(self) -> None:
        if component_of(self._nlp).scorer.key != self._scorer.key:
            raise SettingsError(
                "The pipeline's struct_sim settings changed after this index was made. "
                "Put them back, or make a new Index."
            )


def entries_of(index: Index) -> Entries:
    """What the index holds now, for the commands."""
    return index._held


def _spelt(names: Iterable[Any], known: Container[Id]) -> list[Any]:
    """Each name as the index has it, or else as it first comes here."""
    firsts: dict[str, Id] = {}
    found = (spelt_as(name, known) for name in names)
    return [x if x is None or x in known else firsts.setdefault(str(x), x) for x in found]


def _check_new(ids: list[Id], taken: Container[Id]) -> None:
    seen: set[Id] = set()
    for name in ids:
        if name in seen:
            raise InputError(f"The id {name!r} is given twice. Give each text an id of its own.")
        if name in taken:
            raise InputError(
                f"The id {name!r} is in the index already. Give each text an id of its own, or "
                "pass replace=True."
            )
        seen.add(name)


def _check_known(names: Iterable[Id | None], known: Collection[Id], kind: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f"The index has no {kind} {not_found(name, known)}. Correct it, or leave it out."
            )


def _doc(nlp: Language, stored: Parse) -> Doc:
    """What another package's component puts on tokens is not stored, so it takes a new parse."""
    if component_of(nlp).scorer.method().reads_tokens:
        return nlp(stored.text(0, len(stored)).strip())
    return doc_of(stored, nlp)


def _compare(nlp: Language, query: Doc, record: bytes) -> Comparison:
    return component_of(nlp).compare(query, _doc(nlp, unpack(record).parse))
