"""The two methods that our components wrap, on their own pipeline and on no other.

make_doc   spaCy's tokenizer takes no subclass of `str`, and a `Cleaned` is one.
pipe       Docs come back from other processes as bytes, which hold no hooks.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_structsim.documents.cleaning import Cleaned
from spacy_structsim.pipeline.extensions import set_hooks
from spacy_structsim.pipeline.parsing import unparsed

__all__ = ["wrap"]


def wrap(nlp: Language) -> None:
    """Wrap `nlp.make_doc` and `nlp.pipe`, once. The wrappers are pickled with the pipeline."""
    for name, wrapper in (("make_doc", _make_doc), ("pipe", _pipe)):
        method = getattr(type(nlp), name)  # bound, it would be unpickled as the wrapper
        inner = vars(nlp).get(name) or partial(method, nlp)
        if getattr(inner, "func", None) is not wrapper:
            outer = partial(wrapper, nlp, inner)
            outer.__doc__ = method.__doc__
            setattr(nlp, name, outer)


def _make_doc(nlp: Language, inner: Any, text: str) -> Doc:
    if isinstance(text, Cleaned):
        return unparsed(nlp, text) if len(text) <= nlp.max_length else inner(text.text)
    return inner(text)


def _pipe(nlp: Language, inner: Any, texts: Iterable[Any], **options: Any) -> Iterator[Any]:
    if options.get("n_process", 1) == 1:
        return inner(texts, **options)
    running = [name for name in nlp.pipe_names if name not in options.get("disable", ())]
    ours = [name for name in running if nlp.get_pipe_meta(name).factory == "struct_sim"]
    if not ours:
        return inner(texts, **options)
    if ours[-1] == running[-1]:  # so nothing needs the hook there, and spaCy would warn of its loss
        given = options.get("component_cfg") or {}
        options["component_cfg"] = {**given, ours[-1]: {**given.get(ours[-1], {}), "hook": False}}
    component: Any = nlp.get_pipe(ours[-1])
    return _with_hooks(inner(texts, **options), component.hook)


def _with_hooks(items: Iterable[Any], hook: bool) -> Iterator[Any]:
    for item in items:
        set_hooks(item if isinstance(item, Doc) else item[0], hook)
        yield item
