"""Each parameter of a public function, method or constructor has a line in its docstring."""

import inspect
import re

import pytest

import spacy_structsim
from spacy_structsim import integrations
from spacy_structsim.integrations import langchain, llama_index
from spacy_structsim.models import base, encoder, judge
from spacy_structsim.pipeline.components import StructSim

MODULES = (spacy_structsim, integrations, langchain, llama_index, base, encoder, judge)
MADE_BY_US = (
    spacy_structsim.DRS,
    spacy_structsim.Sources,
    StructSim,
)  # so no constructor is public


def is_ours(function):
    """Not so a method that a library or a dataclass wrote."""
    code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
    return code is not None and code.co_filename.startswith(spacy_structsim.__path__[0])


def public_functions():
    """Each with what holds its docstring, which for a constructor is the class."""
    things = {getattr(x, name) for x in MODULES for name in x.__all__ if not name.isupper()}
    for thing in {*things, StructSim}:
        if not inspect.isclass(thing):
            yield thing, thing
            continue
        for name, member in inspect.getmembers(thing, is_ours):
            if name == "__init__" and thing not in MADE_BY_US:
                yield member, thing
            elif not name.startswith("_"):
                yield member, member


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def documented(owner):
    section = re.search(r"^Args:\n((?: .*\n?)+)", inspect.getdoc(owner) or "", re.M)
    return re.findall(r"^    \**(\w+): \S", section[1], re.M) if section else []


@pytest.mark.parametrize(
    ("function", "owner"),
    sorted(public_functions(), key=lambda x: x[1].__qualname__),
    ids=lambda x: x.__qualname__,
)
def test_each_parameter_has_a_line(function, owner):
    assert documented(owner) == parameters(function)
