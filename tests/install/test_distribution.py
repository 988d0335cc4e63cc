"""The wheel, built from an sdist, and the dependencies that it declares."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from configparser import ConfigParser
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "spacy_structsim"
BUILD_FILES = (
    "setup.cfg",
    "pyproject.toml",
    "MANIFEST.in",
    "README.md",
    "LICENSE",
    "NOTICE.md",
    "CHANGELOG.md",
)


def python(*args, **options):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in ("spacy_structsim", "benchmarks", "tests"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in BUILD_FILES:
        shutil.copy(ROOT / name, source)
    python("-m", "build", "--no-isolation", cwd=source)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_has_the_whole_package_and_nothing_else(wheel):
    files = {
        path.relative_to(ROOT).as_posix()
        for path in PACKAGE.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.name[0] != "."
    }
    metadata = {name for name in wheel.namelist() if ".dist-info/" in name}
    assert set(wheel.namelist()) - metadata == files
    assert "spacy_structsim/py.typed" in files


def test_the_sdist_has_a_changelog_that_starts_with_its_version(wheel):
    (path,) = Path(wheel.filename).parent.glob("*.tar.gz")
    folder = path.name.removesuffix(".tar.gz")
    with tarfile.open(path) as sdist:
        changelog = sdist.extractfile(f"{folder}/CHANGELOG.md").read().decode()
    assert re.search(r"^## (\S+)", changelog, re.M)[1] == folder.rpartition("-")[2]


def test_the_wheel_has_each_licence_that_the_notice_names(wheel):
    shipped = {Path(x).name: wheel.read(x) for x in wheel.namelist() if ".dist-info/" in x}
    named = re.findall(r"\]\((\S*LICENSE)\)", shipped["NOTICE.md"].decode())
    assert len(named) == 1 + len(list(PACKAGE.rglob("*LICENSE"))) > 1
    assert [x for x in named if shipped[Path(x).name] != (ROOT / x).read_bytes()] == []


def test_the_notice_names_each_table_and_weights_file():
    notice, data = (ROOT / "NOTICE.md").read_text("utf-8"), PACKAGE / "lexicon/data"
    files = [x.name for pattern in ("*.npz", "*.tsv", "*-v*.json") for x in data.glob(pattern)]
    assert files and [name for name in files if f"`{name}`" not in notice] == []


def test_both_methods_run_from_the_wheel_outside_the_checkout(wheel, tmp_path):
    wheel.extractall(site := tmp_path / "site")
    code = (
        "import spacy; nlp = spacy.load('en_core_web_sm'); nlp.add_pipe('struct_sim');"
        "a, b = nlp.pipe(['The dog bit the man.', 'The man bit the dog.']);"
        "found = a._.struct_compare(b); found.to_html();"
        "import spacy_structsim; nlp = spacy_structsim.load(method='contextual');"
        "other = nlp(a.text)._.struct_compare(nlp('The man was bitten by the dog.'));"
        "print(found.differences[0].kind, other.verdict, spacy_structsim.__file__)"
    )
    printed = python("-c", code, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)})
    assert printed.strip() == f"role_swap same {site / 'spacy_structsim' / '__init__.py'}"


def test_every_import_is_declared():
    (config := ConfigParser()).read(ROOT / "setup.cfg")
    lines = config["options"]["install_requires"].split()
    for extra in ("documents", "langchain", "llama-index", "ragas", "deepeval", "serve", "train"):
        lines += config["options.extras_require"][extra].split()
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    imported = set()
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    owners = packages_distributions()
    undeclared = {
        name
        for name in imported - sys.stdlib_module_names - {"spacy_structsim"}
        if declared.isdisjoint(map(canonicalize_name, owners.get(name, [name])))
    }
    # Python 3.10 cannot tell the owner of a package that has no top_level.txt.
    assert undeclared - {"text_to_num"} == {"distributed"}  # from the dask extra
    assert "text2num" in declared


def test_no_advice_installs_the_project_by_name():
    """It is not on PyPI, where the name would find nothing, or a stranger's package."""
    folders = [PACKAGE, ROOT / "docs", ROOT / "configs"]
    files = [
        x for folder in folders for x in folder.rglob("*") if x.suffix in (".py", ".md", ".cfg")
    ]
    by_name = re.compile(r"pip install ['\"]?spacy.structsim(?!\S* @)")
    assert [
        x.name for x in [*files, ROOT / "README.md"] if by_name.search(x.read_text("utf-8"))
    ] == []
