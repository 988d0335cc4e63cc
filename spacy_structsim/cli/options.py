"""The options that say which pipeline does the work, and where."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_structsim.errors import SettingsError
from spacy_structsim.pipeline.settings import DEFAULT_METHOD, METHODS, check_choice
from spacy_structsim.startup import loading_for_good

if TYPE_CHECKING:  # `serve` has these options, and leaves spaCy to its workers
    from spacy.language import Language

__all__ = ["MethodOption", "Pipeline", "SchedulerOption", "WorkersOption"]

MethodOption = Annotated[
    str | None, typer.Option("--method", help=f"One of: {', '.join(METHODS)}.")
]
WorkersOption = Annotated[
    int, typer.Option("--workers", metavar="N", help="Processes to use; -1 is one for each core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]

_KNOWLEDGE = ("synonyms", "antonyms", "term_weights")


@dataclass(frozen=True)
class Pipeline:
    """The options of every command."""

    model: Annotated[
        str,
        typer.Option(help="An English spaCy pipeline with a parser: a name, or a saved folder."),
    ] = "en_core_web_sm"
    weights: Annotated[
        str | None, typer.Option(metavar="FILE", help="Weights from `structsim fit`.")
    ] = None
    judge: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A folder from `structsim tune`, or another judge."),
    ] = None
    vectors: Annotated[
        str | None,
        typer.Option(
            metavar="spacy|PATH",
            help="The model's own word vectors, or a word2vec, GloVe, fastText or gensim file. "
            "A gensim file (.kv, .model) is a pickle: give only one that you trust.",
        ),
    ] = None
    knowledge: Annotated[
        str | None, typer.Option(metavar="FILE", help="JSON: synonyms, antonyms and term_weights.")
    ] = None

    @property
    def files(self) -> list[str | None]:
        """The inputs that these options may name."""
        return [self.weights, self.vectors, self.knowledge]

    def load(self, method: str | None = None, default: str = DEFAULT_METHOD) -> "Language":
        """The pipeline. A saved one keeps the settings that are not given, its method too."""
        import spacy_structsim.pipeline.factories  # noqa: F401
        from spacy_structsim.jobs.texts import component_of
        from spacy_structsim.lexicon.vector_files import format_by_name
        from spacy_structsim.pipeline.loading import load_with

        settings: dict[str, Any] = {}
        if self.judge is not None:
            settings["contextual"], method = {"judge": self.judge}, method or "contextual"
        if method is not None:
            check_choice("method", method, METHODS)
            settings["method"] = method
        if self.vectors == "spacy":
            settings["vectors"] = {"@misc": "structsim.SpacyVectors.v1"}
        elif self.vectors is not None:
            settings["vectors"] = {
                "@misc": "structsim.GensimVectors.v1",
                "path": self.vectors,
                "format": format_by_name(self.vectors),
            }
        aligned = {} if self.knowledge is None else _read_knowledge(self.knowledge)
        if aligned:
            settings["aligned"] = aligned
        if self.weights is not None:
            settings.setdefault(_method_of(self.weights), {})["weights"] = self.weights
        with loading_for_good():
            nlp = load_with(self.model, settings, {"method": default})
            component_of(nlp).initialize()  # missing weights or vectors fail before any output
        return nlp


def _method_of(weights: str) -> str:
    """The method that a weights file is for. That method reports any fault in the file."""
    with suppress(OSError, ValueError, RecursionError, KeyError, TypeError):
        if (name := json.loads(Path(weights).expanduser().read_bytes())["method"]) in METHODS:
            return name
    return DEFAULT_METHOD


def _read_knowledge(path: str) -> dict[str, Any]:
    example = '{"synonyms": [["laptop", "notebook"]]}'
    try:
        data = json.loads(Path(path).expanduser().read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(
            f"Cannot read {path}: {error}. --knowledge takes UTF-8 JSON, such as {example}."
        ) from error
    if not isinstance(data, dict):
        raise SettingsError(f"{path} must hold one JSON object, such as {example}.")
    for key in data:
        check_choice("--knowledge key", key, _KNOWLEDGE)
    return data
