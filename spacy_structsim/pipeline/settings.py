"""The table of methods, and the checking of their settings.

A method's settings are the parameters of its class that have defaults.
"""

import inspect
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from types import MappingProxyType
from typing import Any, NamedTuple

from spacy_structsim.errors import InputError, SettingsError

__all__ = ["DEFAULT_METHOD", "METHODS", "MethodEntry", "Settings", "check_choice", "defaults_of"]


class MethodEntry(NamedTuple):
    """Where a method's class is, and what it needs: "structure", "links" or "vectors".

    `files` has the settings that can name a JSON file, each with the values that are not paths.
    In place of a path, the class is given the file's data. `models` has the settings that hold a
    model, its name or null. A method with a `base` takes that method in place of the vectors.
    """

    module: str
    class_name: str
    needs: frozenset[str]
    files: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    models: tuple[str, ...] = ()
    base: str = ""

    def load(self) -> Any:
        """The class. If it needs vectors, it takes them as its first argument."""
        return getattr(import_module(self.module, "spacy_structsim"), self.class_name)


DEFAULT_METHOD = "aligned"
METHODS = {
    "aligned": MethodEntry(
        ".compare.aligned", "Aligned", frozenset({"structure", "vectors"}), {"weights": ("v1",)}
    ),
    "contextual": MethodEntry(
        ".compare.contextual",
        "Contextual",
        frozenset({"structure", "vectors"}),
        {"weights": ("v1",)},
        models=("encoder", "judge"),
        base="aligned",
    ),
    "relation_coverage": MethodEntry(
        ".papers.relation_coverage", "RelationCoverage", frozenset({"structure", "vectors"})
    ),
    "grammar_matrix": MethodEntry(".papers.grammar_matrix", "GrammarMatrix", frozenset({"links"})),
}


@dataclass(frozen=True)
class Settings:
    """All that decides a score, as plain data. Blocks hold only what differs from the defaults."""

    method: str
    vectors: str
    blocks: Mapping[str, Mapping[str, Any]]

    @classmethod
    def checked(cls, method: Any, vectors: str, blocks: Mapping[str, Any]) -> "Settings":
        """Settings from a user's values, in one form for all ways to write the same."""
        check_choice("method", method, METHODS)
        changes = {name: _changes(name, block) for name, block in blocks.items()}
        return cls(method, vectors, {name: block for name, block in changes.items() if block})

    def to_json(self) -> str:
        """The text that a Doc carries: equal for equal settings."""
        return json.dumps(vars(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        """Read the settings that a Doc carries."""
        try:
            data = json.loads(text)
            return cls.checked(data["method"], str(data["vectors"]), data["blocks"])
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"The settings stored on this Doc cannot be used ({error}). "
                "Run the Doc through a struct_sim component again."
            ) from error


def check_choice(what: str, value: Any, choices: Any) -> None:
    """Raise unless `value` is one of the names in `choices`."""
    if isinstance(value, str) and value in choices:
        return
    close = get_close_matches(str(value), list(choices), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    names = ", ".join(map(repr, choices))
    raise SettingsError(f"Unknown {what} {value!r}.{hint} Use one of: {names}.")


def defaults_of(method: str) -> dict[str, Any]:
    """A method's settings, with their defaults. This imports the method."""
    parameters = inspect.signature(METHODS[method].load()).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def _changes(method: str, block: Any) -> dict[str, Any]:
    check_choice("method", method, METHODS)
    if not isinstance(block, Mapping):
        raise SettingsError(f"{method} must be a dict of that method's settings, not {block!r}.")
    if not block:
        return {}
    defaults = defaults_of(method)
    changes = {}
    for name, value in block.items():
        check_choice(f"{method} setting", name, defaults)
        is_model = name in METHODS[method].models
        merged = (
            _name_of(value) if is_model else _conform(f"{method}.{name}", value, defaults[name])
        )
        if merged != _conform(name, defaults[name], defaults[name]):
            changes[name] = merged
    return changes


def _name_of(model: Any) -> str | None:
    """A Doc and an index know a model by its name. The method checks the model itself."""
    return None if model is None else str(getattr(model, "name", model))


def _conform(name: str, value: Any, default: Any) -> Any:
    """`value` as plain data of the same kind as `default`. Dicts are laid over their default."""
    if isinstance(default, bool):
        if isinstance(value, bool):
            return value
        expected = "true or false"
    elif isinstance(default, int):
        if isinstance(value, int) and not isinstance(value, bool):
            return value
        expected = f"a whole number, such as {default}"
    elif isinstance(default, float):
        if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
        expected = f"a number, such as {default}"
    elif isinstance(default, str):
        if isinstance(value, str):
            return value
        expected = f"a string, such as {default!r}"
    elif isinstance(default, Mapping):
        if isinstance(value, Mapping):
            sample = next(iter(default.values()), None)
            merged = {**default, **value}
            return {key: _conform(f"{name}.{key}", item, sample) for key, item in merged.items()}
        expected = "a dict"
    elif isinstance(default, list | tuple):
        if isinstance(value, list | tuple):
            sample = default[0] if default else None
            return [_conform(f"Each item of {name}", item, sample) for item in value]
        expected = f"a list, such as {list(default[:2])}" if default else "a list"
    else:
        try:
            return json.loads(json.dumps(value))
        except (TypeError, ValueError):
            expected = "plain data: strings, numbers, lists and dicts"
    raise SettingsError(f"{name} must be {expected}, not {value!r}.")
