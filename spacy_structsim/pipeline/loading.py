"""A pipeline in one call."""

import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from spacy_structsim.errors import (
    ArgumentTypeError,
    InputError,
    MissingDependencyError,
    SettingsError,
    StructSimError,
)
from spacy_structsim.pipeline.components import StructSim
from spacy_structsim.pipeline.files import pack
from spacy_structsim.pipeline.settings import METHODS, check_choice, defaults_of

__all__ = ["load", "load_with"]

_UNUSED = ["ner", "senter"]
_BATCH_SIZE = 128  # larger batches of sentences take more memory, and are no faster


def load(
    model: str | os.PathLike[str] = "en_core_web_sm", *, shortcuts: bool = True, **settings: Any
) -> Language:
    """Load a spaCy pipeline, without NER, and add `struct_sim`.

    A saved pipeline that already has the component keeps the settings that are not given here.

    Args:
        model: The name or the folder of a spaCy pipeline.
        shortcuts: False leaves spaCy's own components as they are, and so slower.
        settings: Those of `struct_sim`, such as `method`.
    """
    return load_with(model, settings, {}, shortcuts)


def load_with(
    model: Any, settings: dict[str, Any], defaults: dict[str, Any], shortcuts: Any = True
) -> Language:
    """`load`, with `defaults` for a pipeline that has no `struct_sim` of its own."""
    if not isinstance(model, str | os.PathLike):
        raise ArgumentTypeError(
            f"model must be a pipeline's name or path, not {type(model).__name__}. "
            "To use a loaded pipeline, call nlp.add_pipe('struct_sim')."
        )
    if not isinstance(shortcuts, bool):
        raise SettingsError(f"shortcuts must be True or False, not {shortcuts!r}.")
    settings = {name: _checked_setting(name, value) for name, value in settings.items()}
    model = os.path.expanduser(model)
    if os.path.dirname(model) and not _is_pipeline(model):
        raise MissingDependencyError(
            f"There is no saved pipeline at {model!r}. Name the folder that nlp.to_disk wrote, "
            "which holds meta.json."
        )
    if not _is_pipeline(model):
        raise MissingDependencyError(
            f"The spaCy pipeline {model!r} is neither installed nor a saved pipeline's folder. "
            f"Check the name, or install it: python -m spacy download {model}"
        )
    nlp = _open(model)
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise SettingsError(
            f"The pipeline {model!r} has no parser. Use one that has, such as en_core_web_sm."
        )
    for name in _ensure_component(nlp, settings, defaults):
        component: Any = nlp.get_pipe(name)
        _ = component.scorer  # a missing weights file fails here, and not on the first text
    if shortcuts:
        from spacy_structsim.pipeline.shortcuts import take_shortcuts

        take_shortcuts(nlp)
    nlp.batch_size = min(nlp.batch_size, _BATCH_SIZE)
    return nlp


def _open(model: str) -> Language:
    try:
        return spacy.load(model, exclude=_UNUSED)
    except (StructSimError, MemoryError):
        raise
    except Exception as error:  # each of a pipeline's files has a reader with errors of its own
        reason = " ".join(str(error).split()) or type(error).__name__
        raise InputError(
            f"Cannot load the pipeline {model!r} ({reason:.300}). If its files are damaged, save "
            "or install it again."
        ) from error


def _ensure_component(
    nlp: Language, settings: dict[str, Any], defaults: dict[str, Any]
) -> list[str]:
    """The names of the running `struct_sim` components: at least one, each with `settings`."""
    saved = [name for name, component in nlp.components if isinstance(component, StructSim)]
    if not saved:
        nlp.add_pipe("struct_sim", config=defaults | settings)
        return ["struct_sim"]
    names = [name for name in saved if name not in nlp.disabled] or saved[:1]
    for name in names:
        nlp.enable_pipe(name)
        if settings:
            _change_settings(nlp, name, settings)
    return names


def _checked_setting(name: str, value: Any) -> Any:
    """The value as the plain data that a config needs: a Path becomes a string."""
    known = Language.get_factory_meta("struct_sim").default_config or {}
    if name not in known and (owners := [key for key in METHODS if name in defaults_of(key)]):
        raise SettingsError(
            f"{name} is a method's own setting. Write {owners[0]}={{{name!r}: ...}}."
        )
    check_choice("setting", name, known)
    try:
        return json.loads(json.dumps(value, default=_plain))
    except (TypeError, ValueError) as error:
        raise SettingsError(
            f"{name} must be plain data, since it is saved in the config: strings, numbers, lists "
            f"and dicts. Vectors of your own go by a registered name. Got {value!r:.80}."
        ) from error


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else os.fspath(value)


def _change_settings(nlp: Language, name: str, settings: dict[str, Any]) -> None:
    """Saved files are kept, as their originals may be gone. A file that is named anew is read."""
    config = nlp.config.interpolate()["components"][name]
    config.pop("factory")
    old: Any = nlp.get_pipe(name)
    files, carried = old.files(), old.carried()
    for method, entry in METHODS.items():
        block = settings.get(method)
        for setting in entry.files:
            path = block.get(setting) if isinstance(block, dict) else None
            if isinstance(path, str) and Path(path).expanduser().is_file():
                files.pop(path, None)
        for setting in entry.models:
            path = block.get(setting) if isinstance(block, dict) else None
            if isinstance(path, str) and Path(path).expanduser().is_dir():
                carried.pop(f"{method}.{setting}", None)
    config = spacy.Config(config).merge(settings)
    new: Any = nlp.replace_pipe(name, "struct_sim", config=config)
    new.from_bytes(pack(files, carried=carried))


def _is_pipeline(model: str) -> bool:
    spec = find_spec(model) if model.isidentifier() and spacy.util.is_package(model) else None
    folder = Path(spec.origin).parent if spec and spec.origin else Path(model)
    return (folder / "meta.json").is_file()
