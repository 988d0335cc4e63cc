"""Users' texts on their way into a pipeline."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_structsim.errors import ArgumentTypeError, InputError, SettingsError
from spacy_structsim.methods.aligned.method import Aligned
from spacy_structsim.pipeline.components import StructSim
from spacy_structsim.pipeline.storage import MAX_SENTENCE, MAX_TOKENS
from spacy_structsim.tasks.arguments import each
from spacy_structsim.tasks.cleaning import Cleaned, clean

__all__ = [
    "Cleaned",
    "aligned_of",
    "as_text",
    "check_length",
    "clean",
    "component_of",
    "each_fitting",
    "each_text",
    "length_fault",
    "parse",
    "tokenize",
]

# spaCy strips a run's symbols one by one and searches the rest each time, which is quadratic.
_LONG_RUN = re.compile(r"(?<!\S)\S{501,}")
_PIECE = 50  # characters of such a run that are tokenized at once
_SURE_END = re.compile(r"(?<=[a-z]{4})[.!?] (?=[A-Z])")  # of a sentence, unlike "Prof. Lee"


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


def length_fault(nlp: Language, text: str) -> str | None:
    """The limit that the text is over, if any, as the end of a sentence about it.

    Only a text that may hold too long a sentence is parsed to find that out.
    """
    # Cleaning can lengthen a text: by a full stop to a line, or by 18 letters for one ligature.
    if len(text) * (2 if text.isascii() else 18) <= min(nlp.max_length, MAX_TOKENS, MAX_SENTENCE):
        return None
    if len(text) > nlp.max_length or len((cleaned := clean(text)).text) > nlp.max_length:
        return f"is over {nlp.max_length:,} characters long (nlp.max_length)"
    stretch = max(map(len, _SURE_END.split(cleaned.text))) + 1
    if len(cleaned.text) <= MAX_TOKENS and stretch <= MAX_SENTENCE:  # a token has a character
        return None
    doc = _unparsed(nlp, cleaned)
    if len(doc) > MAX_TOKENS:
        return f"has {len(doc):,} tokens, and the limit is {MAX_TOKENS:,}"
    if _longest_sentence(doc) > MAX_SENTENCE:
        for _, component in nlp.pipeline:
            if not doc.has_annotation("DEP"):  # ours come later, and would refuse the Doc
                doc = component(doc)
        if (count := _longest_sentence(doc)) > MAX_SENTENCE:
            return f"has a sentence of {count:,} tokens, and the limit is {MAX_SENTENCE:,}"
    return None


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


def aligned_of(nlp: Language, job: str) -> Aligned:
    """The pipeline's method, which for `job` must be `aligned`."""
    component = component_of(nlp)
    method = component.scorer.method()
    if not isinstance(method, Aligned):
        raise SettingsError(
            f"{job} needs the aligned method, which alone finds conflicts, and this pipeline uses "
            f"{component.method!r}. Leave the method unset, or set it to 'aligned'."
        )
    return method


def parse(nlp: Language, texts: Iterable[Cleaned]) -> Iterator[Doc]:
    """A Doc for each text, in which no sentence runs over a blank line or into a list item."""
    return iter(nlp.pipe(_unparsed(nlp, text) for text in texts))


def tokenize(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, but a very long run with no space is taken in pieces. The text is kept."""
    runs = _LONG_RUN.finditer(text)
    cuts = [at for run in runs for at in range(run.start() + _PIECE, run.end(), _PIECE)]
    if not cuts:
        return nlp.make_doc(text)
    pieces = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
    docs = map(cache(nlp.make_doc), pieces)
    tokens = [(token.text, bool(token.whitespace_)) for doc in docs for token in doc]
    return Doc(nlp.vocab, [word for word, _ in tokens], [space for _, space in tokens])


def _unparsed(nlp: Language, text: Cleaned) -> Doc:
    doc, breaks = tokenize(nlp, text.text), set(text.breaks)
    if len(doc) > MAX_SENTENCE:  # so that `length_fault` can tell without the parser
        breaks.update(found.end() for found in _SURE_END.finditer(text.text))
    if breaks:
        for token in [token for token in doc if token.idx in breaks]:
            token.is_sent_start = True
    return doc


def _longest_sentence(doc: Doc) -> int:
    starts = [token.i for token in doc if token.is_sent_start]
    return max(end - start for start, end in pairwise([0, *starts, len(doc)]))
