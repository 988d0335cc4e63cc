"""The three pipeline components. Each derives at once only what it needs."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import raise_error

from spacy_structsim.compare.results import Scores
from spacy_structsim.errors import (
    ArgumentTypeError,
    MissingFolderError,
    SettingsError,
    StructSimWarning,
)
from spacy_structsim.lexicon.vectors import SpacyVectors, Vectors, check_source
from spacy_structsim.parallel.chunks import chunked
from spacy_structsim.pipeline.carried import carried_by, restored
from spacy_structsim.pipeline.cleaned import parse_cleaned, remember
from spacy_structsim.pipeline.comparison import Comparison
from spacy_structsim.pipeline.extensions import set_hooks
from spacy_structsim.pipeline.files import (
    Contents,
    digests_in,
    file_settings,
    model_settings,
    pack,
    pin_files,
    unpack,
)
from spacy_structsim.pipeline.passage import DocPassage, paired_chunks, settle, users_passages
from spacy_structsim.pipeline.scorer import Scorer
from spacy_structsim.pipeline.settings import METHODS, Settings, check_choice
from spacy_structsim.pipeline.storage import LINK_PARSERS, analysis_of, store
from spacy_structsim.pipeline.wrapping import wrap

__all__ = ["StructDrs", "StructLinks", "StructSim"]

_SAVED = "files.json"
_TOGETHER = 32  # Docs. A step that runs on many in a row finds its code in the processor's cache.

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class _Component:
    def __init__(self, nlp: Language, name: str) -> None:
        if nlp.vocab.lang != "en":
            raise SettingsError(
                f"{name} reads English only, and this pipeline's language is {nlp.vocab.lang!r}. "
                "Add it to an English pipeline, such as en_core_web_sm."
            )
        self.name = name
        self._error_handler: ErrorHandler = raise_error
        self._nlp = nlp
        remember(nlp)
        wrap(nlp)

    def __call__(self, doc: Doc) -> Doc:
        """Annotate a parsed Doc. What it already has, and is still good, is kept."""
        self._annotate(self._checked([doc]))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream. Only a list, or what `nlp.pipe` has batched, is taken in batches."""
        at_hand = isinstance(docs, Sized) or getattr(docs, "__name__", "") == "_pipe"
        for batch in chunked(docs, batch_size if at_hand else 1):
            for some in chunked(batch, _TOGETHER):
                try:
                    self._annotate(self._checked(some))
                except Exception:
                    done = self._singly(some)
                else:
                    done = iter(some)
                yield from done

    def _checked(self, docs: list[Doc]) -> list[Doc]:
        for doc in docs:
            if not isinstance(doc, Doc):
                raise ArgumentTypeError(
                    f"{self.name} takes a Doc, not {type(doc).__name__}. Call nlp(text) instead."
                )
        return docs

    def _singly(self, docs: list[Doc]) -> Iterator[Doc]:
        """Find the Docs that fail, for the error handler."""
        for doc in docs:
            try:
                self(doc)
            except Exception as error:
                self._error_handler(self.name, self, [doc], error)
            else:
                yield doc

    def get_error_handler(self) -> ErrorHandler:
        """What is called when a Doc fails; see `Language.set_error_handler`."""
        return self._error_handler

    def set_error_handler(self, handler: ErrorHandler) -> None:
        """Choose what is called when a Doc fails; see `Language.set_error_handler`.

        Args:
            handler: Is given the component's name, the component, the Docs and the error.
        """
        self._error_handler = handler

    def _annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        remember(self._nlp)


class StructDrs(_Component):
    """Derives and stores the DRS and its relations."""

    def _annotate(self, docs: Sequence[Doc]) -> None:
        store(docs, list(map(analysis_of, docs)), ("structure",))


class StructLinks(_Component):
    """Derives and stores links. The Doc remembers the parser, should they go stale."""

    def __init__(self, nlp: Language, name: str, *, parser: str) -> None:
        super().__init__(nlp, name)
        check_choice("links parser", parser, LINK_PARSERS)
        if parser == "link_grammar":
            from spacy_structsim.structure.links.link_grammar import require_link_grammar

            require_link_grammar()
        self.parser = parser

    def _annotate(self, docs: Sequence[Doc]) -> None:
        store(docs, list(map(analysis_of, docs)), ("links",), links_parser=self.parser)


class StructSim(_Component):
    """Gives Docs its settings and its hook, and compares Docs or Spans under those settings."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        method: str,
        vectors: Vectors,
        hook: bool,
        blocks: Mapping[str, Any],
    ) -> None:
        super().__init__(nlp, name)
        if not isinstance(hook, bool):
            raise SettingsError(f"hook must be true or false, not {hook!r}.")
        if isinstance(vectors, SpacyVectors):
            vectors = SpacyVectors(nlp.vocab)
        check_source(vectors)
        self.vectors = vectors
        self.hook = hook
        self._settings = Settings.checked(method, vectors.name, blocks)
        self._models = dict(model_settings(blocks))
        self._files: Contents = {}
        self._scorer: Scorer | None = None
        self._start()

    def pipe(
        self, docs: Iterable[Doc], *, batch_size: int = 128, hook: bool = True
    ) -> Iterator[Doc]:
        """Annotate a stream.

        Args:
            docs: Parsed Docs.
            batch_size: The most Docs that are annotated together.
            hook: False leaves the hook off Docs that are to become bytes.
        """
        for doc in super().pipe(docs, batch_size=batch_size):
            if not hook:
                set_hooks(doc, False)
            yield doc

    @property
    def method(self) -> str:
        """The name of the method used when a call names none."""
        return self._settings.method

    @property
    def scorer(self) -> Scorer:
        """The scorer for the vectors as they are now: a vocab gets its own after we are made."""
        if self._scorer is None or self._scorer.settings.vectors != self.vectors.name:
            return self._configure()
        return self._scorer

    def paired(
        self,
        docs_a: Iterable[Doc | Span],
        docs_b: Iterable[Doc | Span],
        method: str | None = None,
        *,
        workers: int = 1,
    ) -> Scores:
        """The similarity of each text in `docs_a` to the one beside it, with shape (n,).

        Args:
            docs_a: Parsed Docs or Spans.
            docs_b: Those to compare them with.
            method: Another method than the pipeline's, for this call.
            workers: How many local processes work; -1 is one for each core.
        """
        return self.scorer.paired_stream(paired_chunks(docs_a, docs_b, self._nlp), method, workers)

    def matrix(
        self,
        docs_a: Iterable[Doc | Span],
        docs_b: Iterable[Doc | Span],
        method: str | None = None,
        *,
        workers: int = 1,
    ) -> Scores:
        """The similarity of each text in `docs_a` to each in `docs_b`, with shape (n, m).

        Args:
            docs_a: Parsed Docs or Spans.
            docs_b: Those to compare them with.
            method: Another method than the pipeline's, for this call.
            workers: How many local processes work; -1 is one for each core.
        """
        rows = users_passages(docs_a, self._nlp)
        columns = rows if docs_b is docs_a else users_passages(docs_b, self._nlp)
        return self.scorer.shared_matrix(rows, columns, method, workers)

    def compare(self, a: Doc | Span, b: Doc | Span, method: str | None = None) -> Comparison:
        """The similarity of two texts, with the evidence for it.

        Args:
            a: A parsed Doc or Span.
            b: The one to compare it with.
            method: Another method than the pipeline's, for this call.
        """
        first, second = users_passages([a, b], self._nlp)
        return self.scorer.compare(first, second, method)

    def initialize(self, get_examples: Any = None, *, nlp: Any = None) -> None:
        """Fail while a pipeline is assembled, rather than on its first text.

        Args:
            get_examples: Is part of spaCy's protocol, and is not used.
            nlp: Likewise.
        """
        self._require_vectors()
        self._configure().digests()  # which fetches the models

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The files' content, any tuned judge and the models' digests, but not the settings.

        Args:
            exclude: Is part of spaCy's protocol, and has no effect.
        """
        return pack(self.files(), self.scorer.digests(), self.carried())

    def carried(self) -> dict[str, Any]:
        """The content of any tuned judge's folder that the settings name, by its setting."""
        return carried_by(self._models)

    def files(self) -> Contents:
        """The content of each file that the settings name, by its path."""
        pin_files(self._settings, self._files)
        return dict(self._files)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "StructSim":
        """Use saved content for each file that the settings still name.

        Args:
            data: What `to_bytes` gave.
            exclude: Is part of spaCy's protocol, and has no effect.
        """
        saved = unpack(data)
        self._files = {
            path: saved[path] for *_, path in file_settings(self._settings) if path in saved
        }
        self._models = restored(self._models, data)
        scorer, then = self._configure(), digests_in(data)
        now = scorer.digests() if then else {}
        if changed := [name for name in then if now.get(name, then[name]) != then[name]]:
            warnings.warn(
                f"This pipeline was saved with another model for {' and '.join(changed)}, so its "
                "scores and verdicts will differ. Name that model's revision, or calibrate again.",
                StructSimWarning,
                stacklevel=2,
            )
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write `to_bytes` into the folder `path`.

        Args:
            path: The component's folder.
            exclude: Is part of spaCy's protocol, and has no effect.
        """
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _SAVED).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "StructSim":
        """Read what `to_disk` wrote, if the component was there when the pipeline was saved.

        Args:
            path: The component's folder.
            exclude: Is part of spaCy's protocol, and has no effect.
        """
        saved = Path(path) / _SAVED
        return self.from_bytes(saved.read_bytes() if saved.is_file() else pack({}))

    def _start(self) -> None:
        """Configure now, unless a file is gone: `from_disk` may yet bring its content."""
        paths = [path for *_, path in file_settings(self._settings) if path not in self._files]
        if all(Path(path).expanduser().is_file() for path in paths):
            with suppress(MissingFolderError):
                self._configure()

    def _configure(self) -> Scorer:
        settings, files = pin_files(replace(self._settings, vectors=self.vectors.name), self._files)
        scorer = Scorer(settings, self.vectors, files, self._models)
        for name in [*settings.blocks, *[settings.method] * bool(METHODS[settings.method].models)]:
            scorer.method(name)  # a method checks its own settings' ranges
        for setting in self._models:  # a tuned judge's folder is read once
            method, _, role = setting.partition(".")
            if method in settings.blocks:
                model = getattr(scorer.method(method), role, None)
                if getattr(model, "carried", None):
                    self._models[setting] = model
        self._scorer = scorer
        return scorer

    def _require_vectors(self) -> None:
        if isinstance(self.vectors, SpacyVectors) and "vectors" in METHODS[self.method].needs:
            self.vectors.require()

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self._require_vectors()
        scorer = self.scorer
        analyses = list(map(analysis_of, docs))
        parse_cleaned(zip(docs, analyses, strict=True), self._nlp)
        store(docs, analyses, METHODS[self.method].needs, settings=scorer.key)
        method, short = scorer.method(), []
        for doc, analysis in zip(docs, analyses, strict=True):
            analysis.scorer = scorer
            if len(doc) <= method.prepares_early:
                short.append(DocPassage(doc, analysis))
            set_hooks(doc, self.hook)
        settle(short, method)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_scorer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._start()
