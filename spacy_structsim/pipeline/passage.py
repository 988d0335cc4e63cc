"""A Doc or Span as the methods see it."""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence, Sized
from itertools import islice, tee, zip_longest
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_structsim.compare.base import Method
from spacy_structsim.errors import ArgumentTypeError, InputError
from spacy_structsim.pipeline.cleaned import parse_cleaned
from spacy_structsim.pipeline.storage import Analysis, analysis_of, read_record
from spacy_structsim.structure.drs.structure import Structure
from spacy_structsim.structure.links.model import Linkage
from spacy_structsim.structure.parse import Parse

__all__ = [
    "AnyPassage",
    "Bounds",
    "DetachedPassage",
    "DocPassage",
    "Pairs",
    "paired_chunks",
    "passages",
    "prepared",
    "settle",
    "users_passages",
]

# Prepared forms kept per Doc: a few methods, times the sentences of a long Doc.
_MIN_PREPARED = 32
_CHUNK = 512  # pairs held at once
_ENDED = object()


class DocPassage:
    """A short-lived view. What it derives is cached for as long as the Doc lives unchanged.

    Unless `as_is`, it is a view of the Doc's `Copy`, if that has one.
    """

    __slots__ = ("analysis", "copy", "doc", "end", "links_parser", "own", "record", "start")

    def __init__(
        self, text: object, analysis: Analysis | None = None, *, as_is: bool = False
    ) -> None:
        if isinstance(text, Doc):
            self.doc, self.start, self.end = text, 0, len(text)
        elif isinstance(text, Span):
            self.doc, self.start, self.end = text.doc, text.start, text.end
            self.end = min(self.end, len(self.doc))  # a Span can outlive a merge
            self.start = min(self.start, self.end)
        else:
            raise ArgumentTypeError(
                f"Expected a Doc or a Span, got {type(text).__name__}. Pass nlp(text) for a "
                "string, or doc[i : i + 1] for a single token."
            )
        self.analysis = analysis or analysis_of(self.doc)
        self.record = read_record(self.doc)
        self.links_parser: str | None = self.record.get("links_parser")
        self.own = self.doc, self.start, self.end
        found: tuple[Any, Any] = (None, None) if as_is else self.analysis.get_copy(self.doc)
        self.copy, inner = found
        if self.copy:
            self.doc = self.copy.doc
            self.start, self.end = self.copy.bounds(self.start, self.end)
            inner.scorer, self.analysis = self.analysis.scorer or inner.scorer, inner

    @property
    def span(self) -> Span:
        return Span(self.doc, self.start, self.end)

    @property
    def parse(self) -> Parse:
        return self.analysis.get_parse(self.doc)

    @property
    def structure(self) -> Structure:
        return self.analysis.get_structure(self.doc)

    @property
    def linkage(self) -> Linkage:
        return self.analysis.get_linkage(self.doc, self.links_parser or "spacy")

    def cache_for(self, method: Method[Any]) -> tuple[dict[Any, Any], Hashable]:
        """Where the method's form of this passage is kept. A method stands for its settings too."""
        cache = self.analysis.prepared
        if len(cache) > _MIN_PREPARED + len(self.doc):
            cache.clear()
        return cache, (method, self.links_parser, self.start, self.end)

    def detached(self, needs: Collection[str]) -> "DetachedPassage":
        """A copy that can go to a worker, with the parts that a method `needs`."""
        structure = self.structure if "structure" in needs else None
        linkage = self.linkage if "links" in needs else None
        bounds = Bounds(self.start, self.end)
        return DetachedPassage(self.parse, bounds, structure, linkage, self.identity())

    def identity(self) -> Hashable:
        """Equal for passages that say the very same, and empty for a blank one.

        That is the text, and for a Span also the scope and antecedents that it inherits.
        """
        if self.end - self.start == len(self.doc):
            if self.analysis.text is None:
                self.analysis.text = self._text()
            return self.analysis.text
        text = self._text()
        context = text and self._context()
        return (text, context) if context else text

    def _text(self) -> str:
        return self.parse.text(self.start, self.end).strip()

    def _context(self) -> frozenset[tuple[str, str]]:
        structure, inside = self.structure, range(self.start, self.end)
        antecedents = self.analysis.get_antecedents(self.doc)
        context = {
            ("equality", self.parse.lemmas[head])
            for token in inside
            for head in antecedents.get(token, ())
            if head not in inside
        }
        first, last = (bisect_left(structure.nodes, (token,)) for token in (self.start, self.end))
        for index in {node.box for node in structure.nodes[first:last]}:
            while index > 0:
                box = structure.boxes[index]
                if box.token not in inside:
                    context.add((box.kind, box.label))
                index = box.parent
        return frozenset(context)


class Bounds(NamedTuple):
    """A Span's place in its Doc, which is all of it that `prepare` reads."""

    start: int
    end: int


class DetachedPassage:
    """A passage without its Doc. Passages of one Doc share their parts, even when pickled."""

    def __init__(
        self, parse: Parse, bounds: Bounds, structure: Any, linkage: Any, identity: Hashable
    ) -> None:
        self.parse, self.structure, self.linkage = parse, structure, linkage
        self.span: Any = bounds
        self._identity, self._prepared = identity, dict[Any, Any]()

    def identity(self) -> Hashable:
        """See `DocPassage.identity`."""
        return self._identity

    def cache_for(self, method: Method[Any]) -> tuple[dict[Any, Any], Hashable]:
        """See `DocPassage.cache_for`."""
        return self._prepared, method


AnyPassage = DocPassage | DetachedPassage
Pairs = tuple[Sequence[DocPassage], Sequence[DocPassage]]  # two sides of equal length


def prepared(texts: Sequence[AnyPassage], method: Method[Any]) -> list[Any]:
    """The method's form of each passage. Those that are not cached are made in one batch."""
    places = [text.cache_for(method) for text in texts]
    found = [cache.get(key) for cache, key in places]
    if missing := [k for k, form in enumerate(found) if form is None]:
        names = [(id(places[k][0]), places[k][1]) for k in missing]
        distinct = dict(zip(names, missing, strict=True))
        made = dict(
            zip(distinct, method.prepare([texts[k] for k in distinct.values()]), strict=True)
        )
        for k, name in zip(missing, names, strict=True):
            cache, key = places[k]
            found[k] = cache[key] = made[name]
    return found


def settle(texts: Sequence[DocPassage], method: Method[Any]) -> None:
    """Prepare now, and let go of each parse and structure, which can be read again.

    Fresh objects are quicker to read, and fewer kept ones mean less garbage collection.
    """
    for text in texts:
        text.identity()
    prepared(texts, method)
    for text in texts:
        text.analysis.parse = text.analysis.structure = None


def passages(texts: object) -> list[DocPassage]:
    """A passage for each Doc or Span. Those of one Doc share one check of its parse."""
    return [DocPassage(text, analysis) for text, _, analysis in _analysed(texts)]


def users_passages(texts: object, nlp: Language | None = None) -> list[DocPassage]:
    """`passages`, for Docs that may not be clean and that no component may have seen."""
    found = _analysed(texts)
    parse_cleaned(((doc, analysis) for _, doc, analysis in found if analysis), nlp)
    return [DocPassage(text, analysis) for text, _, analysis in found]


def _analysed(texts: object) -> list[tuple[object, Any, Analysis | None]]:
    found = []
    analyses: dict[int, Analysis] = {}
    # A generator could change a Doc between two of its Spans, so it is exhausted first.
    for text in list(_batch(texts)):
        doc = text.doc if isinstance(text, Span) else text
        if id(doc) not in analyses and isinstance(doc, Doc):
            analyses[id(doc)] = analysis_of(doc)
        found.append((text, doc, analyses.get(id(doc))))
    return found


def paired_chunks(a: object, b: object, nlp: Language) -> Iterator[Pairs]:
    """Both sides in step, a chunk at a time, so that generators may be of any length."""
    # One generator on both sides would otherwise pair each text with the next.
    sides = tee(_batch(a)) if a is b else (_batch(a), _batch(b))
    pairs, count = zip_longest(*sides, fillvalue=_ENDED), 0
    if isinstance(a, Sized) and isinstance(b, Sized) and len(a) != len(b):
        raise _unequal(f"got {len(a)} and {len(b)}")
    while chunk := list(islice(pairs, _CHUNK)):
        for side, name in enumerate(("docs_a", "docs_b")):
            if chunk[-1][side] is _ENDED:
                count += sum(pair[side] is not _ENDED for pair in chunk)
                raise _unequal(f"{name} ended first, after {count}")
        count += len(chunk)
        left, right = zip(*chunk, strict=True)
        yield users_passages(left, nlp), users_passages(right, nlp)


def _batch(texts: object) -> Iterable[object]:
    if isinstance(texts, Doc | Span | str) or not isinstance(texts, Iterable):
        raise ArgumentTypeError(
            f"Expected a list of Docs or Spans, got {type(texts).__name__}. "
            "Pass [doc] for one Doc, or nlp.pipe(texts) for strings."
        )
    return texts


def _unequal(found: str) -> InputError:
    return InputError(
        f"paired needs as many texts on each side, and {found}. "
        "Use matrix to compare each with each."
    )
