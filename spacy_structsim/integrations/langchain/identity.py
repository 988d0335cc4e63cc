"""Which model is asking, where LangChain's `llm_string` does not tell.

That string has only what a model's class chooses to state: for `ChatOllama`, not even the model's
name. It also goes stale when a model is changed or copied. A cache is handed nothing else, so the
model is found on the call stack, and whatever the string lacks is read from the model itself.
"""

import inspect
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import uuid4
from weakref import finalize

from langchain_core.language_models import BaseLanguageModel
from pydantic import AnyUrl, BaseModel, SecretBytes, SecretStr

from spacy_structsim.errors import InputError
from spacy_structsim.forks import ForkSafeLock

__all__ = ["Identities", "calling_model"]

Model = BaseLanguageModel[Any]
Settings = dict[str, Any]

_NAMED = re.compile(r"'\w*model\w*': '[^']|\('\w*model\w*', '[^']")
_SECRETS = (SecretStr, SecretBytes)
_OBJECT = "<object>"  # the key of an object's token
_DEEPEST = 20  # levels of a setting; what lies deeper is taken for an object
_PENDING = 10_000  # calls that missed, and whose answers have not come


def calling_model() -> Model | None:
    """The model whose method is nearest on the stack. A coroutine's has those that await it."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        owner = frame.f_code.co_varnames[:1] == ("self",) and frame.f_locals.get("self")
        if isinstance(owner, BaseLanguageModel):
            return owner
    return None


class Identities:
    """The settings that must be equal besides `llm_string`. Mostly there are none."""

    def __init__(self) -> None:
        self._lock = ForkSafeLock()
        self._pending: dict[tuple[int, int], Settings] = {}
        self._tallies: set[tuple[type, str]] = set()

    def asking(self, model: Model | None, prompt: str, llm_string: str) -> Settings:
        """Those of a call that is being looked up."""
        if model is None:
            return _of_unseen(llm_string)
        settings = _unstated(model, llm_string)
        with self._lock:
            self._pending.setdefault((id(model), hash((prompt, llm_string))), settings)
            if len(self._pending) > _PENDING:  # calls that failed
                del self._pending[next(iter(self._pending))]
            return self._identity(model, llm_string, settings)

    def forget(self, model: Model | None, prompt: str, llm_string: str) -> Settings | None:
        """End a call, and give the settings with which it began."""
        with self._lock:
            return self._pending.pop((id(model), hash((prompt, llm_string))), None)

    def answering(self, model: Model | None, prompt: str, llm_string: str) -> Settings:
        """Those of a call that was answered. A count or a log that grew in it is no setting."""
        if model is None:
            return _of_unseen(llm_string)
        now, began = _unstated(model, llm_string), self.forget(model, prompt, llm_string)
        then = now if began is None else began
        with self._lock:
            for name in sorted({*then, *now}):
                before, after = then.get(name), now.get(name)
                if before == after or (type(model), name) in self._tallies:
                    continue
                if not _is_tally(model, name, before, after):
                    raise InputError(
                        f"The model's {name} changed during the call. If that is no setting, "
                        "declare it with Field(exclude=True), and give the model a model_name."
                    )
                self._tallies.add((type(model), name))
            return self._identity(model, llm_string, now)

    def _identity(self, model: Model, llm_string: str, settings: Settings) -> Settings:
        kind = type(model)
        kept = {k: v for k, v in settings.items() if (kind, k) not in self._tallies}
        if kept or not (_is_stated(llm_string) or _is_core(kind)):
            kept["<class>"] = f"{kind.__module__}.{kind.__qualname__}"
        return kept


def _is_stated(llm_string: str) -> bool:
    """Whether it is a serialized model, or has a model's name."""
    return llm_string.startswith("{") or bool(_NAMED.search(llm_string))


def _of_unseen(llm_string: str) -> Settings:
    """A caller's own string is taken at its word. LangChain's lists all have `stop`."""
    if "('stop', " in llm_string and not _is_stated(llm_string):
        raise InputError(
            "LangChain does not say which model is asking, and the model did not call this cache "
            "itself. Give the cache to the model, or to set_llm_cache, with no other around it."
        )
    return {}


def _is_core(kind: type) -> bool:
    return kind.__module__.startswith("langchain_core.")


def _is_tally(model: Model, name: str, before: Any, after: Any) -> bool:
    """Whether it starts from 0 or as an empty list, and has grown."""
    declared = type(model).model_fields.get(name) or model.__private_attributes__.get(name)
    start = _default(declared)
    if type(start) is int and type(after) is int:
        return start == 0 and after > (before or 0)
    before = before or []
    return start == [] and isinstance(after, list) and after[:-1][: len(before)] == before


def _is_default(model: Model, name: str, plain: Any) -> bool:
    """Whether its class and that one's bases all have this default. They share an `_llm_type`."""
    declared = [_declared(base).get(name) for base in type(model).__mro__]
    defaults = [_default(x) for x in declared if x is not None]
    return all(plain == _plain(default, 1) for default in defaults or [None])


def _default(declared: Any) -> Any:
    """A default that is computed, as from the environment, counts as None."""
    if factory := getattr(declared, "default_factory", None):
        return factory() if factory in (list, dict) else None
    return getattr(declared, "default", None)


def _unstated(model: Model, llm_string: str) -> Settings:
    """Each setting that has a value which `llm_string` does not show."""
    serialized = None
    if llm_string.startswith("{"):
        serialized = json.JSONDecoder().raw_decode(llm_string)[0].get("kwargs", {})
    fields, is_stated, found = type(model).model_fields, _is_stated(llm_string), {}
    for name, value in _settings(model, is_stated):
        field, plain = fields.get(name), _plain(value, 1)
        is_default = _is_default(model, name, plain)
        if serialized is not None and name in serialized:
            is_shown = serialized[name] == plain or name in model.lc_secrets
            with suppress(TypeError, ValueError):  # JSON has only strings as keys
                is_shown = is_shown or serialized[name] == json.loads(json.dumps(value))
        elif serialized is not None:  # which leaves out what is at its default
            is_shown = is_default or plain in (None, "", [], {}) or name in model.lc_secrets
        else:
            names = (name, field and field.alias)
            is_shown = not _has_object(plain) and any(repr((x, value)) in llm_string for x in names)
            is_shown = is_shown or (is_default and (is_stated or not plain))
        if not is_shown:
            found[name] = plain
    return found


def _settings(model: Model, is_named: bool = False) -> Iterator[tuple[str, Any]]:
    """Its own fields. Only a model with a name is known without its keys and private parts."""
    kind = type(model)
    plumbing = {x for base in kind.__mro__ if _is_core(base) for x in _declared(base)}
    own = [x for x in kind.model_fields if x not in plumbing or x == "output_version"]
    values = {name: vars(model).get(name) for name in own} | (model.model_extra or {})
    is_named = is_named or any("model" in k and isinstance(v, str) and v for k, v in values.items())
    if not (is_named or _is_core(kind)):
        values |= model.__pydantic_private__ or {}
    for name, value in values.items():
        field = kind.model_fields.get(name)
        is_excluded = field and field.exclude and "model" not in name
        is_client = "client" in name and _has_object(_plain(value, 1))
        if not (is_named and (is_excluded or is_client or isinstance(value, _SECRETS))):
            yield name, value


def _declared(base: type) -> Mapping[str, Any]:
    return base.model_fields if issubclass(base, BaseModel) else {}


def _plain(value: Any, depth: int) -> Any:
    """Data for JSON. An object that is no data equals only itself, in this process."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, _SECRETS):
        value = value.get_secret_value()  # only a digest of it is stored
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, PurePath | AnyUrl | timedelta | bytes):
        return str(value)
    if depth < _DEEPEST:
        kind = {"<class>": type(value).__qualname__}
        if isinstance(value, BaseLanguageModel):
            value = {**kind, **value._identifying_params, **dict(_settings(value))}
        elif isinstance(value, BaseModel):
            value = {**kind, **dict(value)}
        if isinstance(value, Mapping):
            return {
                key if isinstance(key, str) else repr(key): _plain(part, depth + 1)
                for key, part in value.items()
            }
        if isinstance(value, list | tuple):
            return [_plain(part, depth + 1) for part in value]
        if isinstance(value, set | frozenset):
            return sorted((_plain(part, depth + 1) for part in value), key=repr)
    return {_OBJECT: _token(value)}


def _has_object(plain: Any) -> bool:
    if isinstance(plain, dict):
        return _OBJECT in plain or any(map(_has_object, plain.values()))
    return isinstance(plain, list) and any(map(_has_object, plain))


_TOKENS: dict[int, tuple[str, Any]] = {}


def _token(value: Any) -> str:
    """Unlike its address, no later object gets it."""
    key = id(value)
    if key not in _TOKENS:
        try:
            finalize(value, _TOKENS.pop, key, None)
            kept = None
        except TypeError:  # its end cannot be seen, so it must have none
            kept = value
        _TOKENS.setdefault(key, (uuid4().hex, kept))
    return _TOKENS[key][0]
