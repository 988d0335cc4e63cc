import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import spacy_structsim

PACKAGE = Path(spacy_structsim.__file__).parent
LAYERS = [
    {"errors", "forks", "startup"},
    {"atomic", "parallel", "quoting"},
    {"lexicon", "models"},
    {"documents"},
    {"structure"},
    {"compare"},
    {"papers", "render", "training", "verify"},
    {"pipeline"},
    {"jobs"},
    {"integrations"},
    {"serve"},
    {"cli", "__main__", "__init__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spacy_structsim."):
            yield node.module.split(".")[1]


@pytest.mark.parametrize(
    "layer", sorted(path.stem for path in PACKAGE.glob("[a-z]*") if path.suffix != ".typed")
)
def test_imports_go_one_way(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    wrong = {
        (path.name, other)
        for path in paths
        for other in imported_layers(path)
        if other != layer and LEVELS[other] >= LEVELS[layer]
    }
    assert paths
    assert not wrong


def modules():
    for path in PACKAGE.rglob("*.py"):
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        yield name.removesuffix(".__init__"), ast.parse(path.read_text(encoding="utf-8"))


def imports(tree):
    """The modules named, where `from package import module` names the module."""
    found = set()
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            inner = f"{node.module}.{alias.name}"
            is_module = (PACKAGE.parent / f"{inner.replace('.', '/')}.py").is_file()
            found.add(inner if is_module else node.module)
    return found


def test_a_method_is_known_only_through_its_protocol():
    known = {
        module
        for name, tree in modules()
        if not name.startswith(("spacy_structsim.compare", "spacy_structsim.verify"))
        for module in imports(tree)
        if module.startswith("spacy_structsim.compare")
    }
    parts = ("results", "base", "verdict.mentions")  # the cache asks what a template is about
    assert known == {f"spacy_structsim.compare.{part}" for part in parts}


def test_no_imports_run_in_a_circle():
    graph = {name: imports(tree) for name, tree in modules() if name != "spacy_structsim"}
    assert len(list(TopologicalSorter(graph).static_order())) > len(graph)  # or a CycleError
