"""Users' texts on their way into a pipeline."""

from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_structsim.compare.base import VerdictMethod
from spacy_structsim.documents.cleaning import Cleaned, clean
from spacy_structsim.errors import ArgumentTypeError, InputError, SettingsError
from spacy_structsim.jobs.arguments import each
from spacy_structsim.pipeline.components import StructSim
from spacy_structsim.pipeline.parsing import length_fault, parse, tokenize

__all__ = [
    "Cleaned",
    "as_text",
    "check_length",
    "clean",
    "component_of",
    "each_fitting",
    "each_text",
    "length_fault",
    "parse",
    "tokenize",
    "verdict_method_of",
]


def each_text(values: Any, name: str) -> Iterator[str]:
    """`each`, for strings. Any other item is refused by its position, when it is reached."""
    return (as_text(value, f"{name}[{i}]") for i, value in enumerate(each(values, name)))


def each_fitting(nlp: Language, values: Any, name: str) -> Iterator[str]:
    """`each_text`, which also refuses a text that is too long for the pipeline."""
    texts = enumerate(each_text(values, name))
    return (check_length(nlp, text, f"{name}[{i}]") for i, text in texts)


def as_text(value: Any, where: str) -> str:
    """The value, if it is a string."""
    if isinstance(value, str):
        return str(value)  # spaCy takes no subclass, such as NumPy's
    if isinstance(value, Doc | Span):
        raise InputError(f"{where} is a {type(value).__name__}. Pass its .text.")
    raise InputError(
        f"{where} is {value!r:.60} ({type(value).__name__}). Each text must be a string: "
        "convert it, or leave it out."
    )


def check_length(nlp: Language, text: str, where: str) -> str:
    """The text, unless it is too long for the pipeline."""
    if fault := length_fault(nlp, text):
        raise InputError(f"{where} {fault}. Split it.")
    return text


def component_of(nlp: Language) -> StructSim:
    """The pipeline's `struct_sim`, under whatever name."""
    if not isinstance(nlp, Language):
        raise ArgumentTypeError(
            f"nlp must be a pipeline, not {type(nlp).__name__}. Use spacy_structsim.load()."
        )
    for _, component in nlp.pipeline:
        if isinstance(component, StructSim):
            return component
    raise SettingsError("This pipeline has no struct_sim. Call nlp.add_pipe('struct_sim') first.")


def verdict_method_of(nlp: Language, job: str) -> VerdictMethod[Any]:
    """The pipeline's method, which for `job` must give verdicts."""
    component = component_of(nlp)
    method = component.scorer.method()
    if not isinstance(method, VerdictMethod):
        raise SettingsError(
            f"{job} needs the aligned method or contextual, which find conflicts, and this "
            f"pipeline uses {component.method!r}. Leave the method unset, or set it to 'aligned'."
        )
    return method
