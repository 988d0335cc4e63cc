"""The public interface as plain data: each name, and how it is called. Defaults are no part."""

import dataclasses
import inspect
from importlib.metadata import distribution

import typer
from spacy.language import Language
from spacy.tokens import Doc, Span

import spacy_structsim
from spacy_structsim import errors
from spacy_structsim.cli.commands import COMMANDS, app_with
from spacy_structsim.integrations import Refusal, langchain, llama_index, veto
from spacy_structsim.jobs.dedupe.records import Conflict, Duplicate, Kept
from spacy_structsim.pipeline.components import StructSim
from spacy_structsim.pipeline.settings import METHODS

COMPONENT = ("compare", "matrix", "paired", "to_bytes", "from_bytes", "to_disk", "from_disk")
PROTOCOLS = ("__len__", "__contains__", "__iter__", "__getitem__", "_repr_html_")


def describe():
    """Each parameter, field and option has its own entry, so that an addition changes none."""
    found = {}
    for name in spacy_structsim.__all__:
        thing = getattr(spacy_structsim, name)
        found.update(_class(name, thing) if inspect.isclass(thing) else signature(name, thing))
    for cls in (Kept, Duplicate, Conflict):  # reached through a DedupeResult
        found.update(_class(f"dedupe.{cls.__name__}", cls))
    for name in errors.__all__:
        for base in getattr(errors, name).__mro__[1:-2]:
            found[f"errors.{name} is {base.__name__}"] = "class"
    found.update(_adapters())
    for name in COMPONENT:
        found.update(signature(f"struct_sim.{name}", getattr(StructSim, name)))
    return {**found, **dict(_extensions()), **dict(_settings()), **dict(_commands())}


def broken(promised, now):
    """What was removed or changed, and what old callers would now have to pass."""
    faults = [
        f"{name}: was {was}, is {now.get(name, 'gone')}"
        for name, was in promised.items()
        if now.get(name) != was
    ]
    return faults + [
        f"{name}: is new and required"
        for name, state in now.items()
        if name not in promised
        and state.endswith("required")
        and name.partition("(")[0] in promised
    ]


def signature(name, function):
    found = {name: "callable"}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for i, p in enumerate(parameters):
        if p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL):
            found[f"{name}({p.name})"] = p.kind.description
        else:
            place = "keyword" if p.kind == p.KEYWORD_ONLY else f"position {i}"
            default = "required" if p.default is p.empty else "optional"
            found[f"{name}({p.name})"] = f"{place}, {default}"
    return found


def _class(name, cls):
    """Users read results and do not make them, so only their attributes are listed."""
    found = signature(name, cls) if name == "Index" else {name: "class"}
    if issubclass(cls, Exception):
        return found
    fields = [x.name for x in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    for member in [*fields, *dir(cls)]:
        value = getattr(cls, member, None)
        if member in PROTOCOLS:
            found[f"{name}.{member}"] = "method"
        elif member.startswith("_"):
            continue
        elif inspect.isfunction(value) or inspect.ismethod(value):
            found.update(signature(f"{name}.{member}", value))
        else:
            found[f"{name}.{member}"] = "attribute"
    return found


def _adapters():
    """Their other members are those of each library's own base class."""
    found = {**signature("integrations.veto", veto), **_class("integrations.Refusal", Refusal)}
    for module in (langchain, llama_index):
        for name in module.__all__:
            found.update(signature(f"integrations.{name}", getattr(module, name)))
    members = [x for x in vars(langchain.StructSimCache) if not x.startswith("_")]
    return found | {f"integrations.StructSimCache.{x}": "attribute" for x in members}


def _extensions():
    for container in (Doc, Span):
        for name in ("similarity", "coverage", "compare", "relations", "drs", "links"):
            if container.has_extension(f"struct_{name}"):
                method = container.get_extension(f"struct_{name}")[1]
                label = f"{container.__name__}._.struct_{name}"
                yield from signature(label, method).items() if method else [(label, "attribute")]


def _settings():
    for entry in distribution("spacy-structsim").entry_points:
        yield f"{entry.group} {entry.name}", "entry point"
        if entry.group == "spacy_misc":
            yield from signature(entry.name, entry.load()).items()
        if entry.group == "spacy_factories":
            for name in Language.get_factory_meta(entry.name).default_config or {}:
                yield f"setting {entry.name}.{name}", "optional"
    for method, entry in METHODS.items():
        for p in inspect.signature(entry.load()).parameters.values():
            if p.default is not p.empty:
                yield f"setting {method}.{p.name}", "optional"


def _commands():
    group = typer.main.get_command(app_with(COMMANDS))
    for name, command in [("", group), *group.commands.items()]:
        label = f"structsim {name}".strip()
        yield label, "command"
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for p in command.params:
            state = "required" if p.required else "optional"
            if p in arguments:
                yield f"{label}(argument {arguments.index(p) + 1})", state
            else:
                for option in [*p.opts, *p.secondary_opts]:
                    yield f"{label}({option})", f"{'flag' if p.is_flag else 'value'}, {state}"
