import ast
from pathlib import Path

import pytest

import spacy_structsim

PACKAGE = Path(spacy_structsim.__file__).parent
LAYERS = [
    {"errors"},
    {"atomic", "parallel", "quoting"},
    {"lexicon"},
    {"parse"},
    {"drs", "links"},
    {"methods"},
    {"render"},
    {"pipeline"},
    {"tasks"},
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
