import json

import pytest

from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge


@pytest.fixture(scope="session")
def encoder():
    return OnnxEncoder(threads=1).load()


@pytest.fixture(scope="session")
def judge():
    return OnnxJudge(threads=1).load()


@pytest.fixture(scope="session")
def copies(encoder, judge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    encoder.save(folder / "encoder")
    judge.save(folder / "judge")
    return folder


@pytest.fixture
def variant(copies, tmp_path):
    """A model's folder with some files changed: None removes, and a dict updates the JSON."""

    def make(role, changes):
        source, folder = copies / role, tmp_path / role
        for path in source.rglob("*.*"):
            name = path.relative_to(source).as_posix()
            if name not in changes and not name.startswith("graph-"):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).symlink_to(path)
        for name, content in changes.items():
            if isinstance(content, dict) and (source / name).exists():
                content = json.loads((source / name).read_bytes()) | content
            if content is not None:
                (folder / name).parent.mkdir(exist_ok=True)
                data = content if isinstance(content, bytes) else json.dumps(content).encode()
                (folder / name).write_bytes(data)
        return folder

    return make
