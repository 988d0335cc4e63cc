"""Who may open a memory zone.

A zone belongs to the whole vocabulary: its end frees the words of every thread, and zones do not
nest. So a function opens none on a pipeline that it was handed, unless a command or a worker, which
made that pipeline for itself, has said so.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = ["forgetting", "owning_pipelines"]

_LEMMAS = 20_000  # cached by the lemmatizer
_OWNING = ContextVar("owning", default=False)


@contextmanager
def owning_pipelines(owning: bool = True) -> Iterator[None]:
    """Say that no one else uses the pipelines that this thread uses in the block."""
    token = _OWNING.set(owning)
    try:
        yield
    finally:
        _OWNING.reset(token)


@contextmanager
def forgetting(nlp: "Language") -> Iterator[None]:
    """An owned pipeline forgets the words that it meets in the block, so keep no Doc from it."""
    if not _OWNING.get():
        yield
        return
    from spacy.pipeline import Lemmatizer

    for _, component in nlp.pipeline:
        if isinstance(component, Lemmatizer) and len(component.cache) > _LEMMAS:
            component.cache.clear()  # spaCy's has no bound, and outlives a memory zone
    zone = ExitStack()
    zone.enter_context(nlp.memory_zone())
    # spaCy 3.8.4 would not close a zone that an exception passes through, so it is told of none.
    with owning_pipelines(False), closing(zone):
        yield
