import pytest

from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge


def test_both_models_are_listed_with_their_digests(run):
    models = {"encoder": OnnxEncoder(), "judge": OnnxJudge()}
    lines = [f"{role}\t{model.name}\t{model.digest}\n" for role, model in models.items()]
    assert run("download")[:2] == (0, "".join(lines))


def test_output_writes_a_copy(run, tmp_path):
    assert run("download", "--judge", "none", "--output", "new/models")[0] == 0
    assert [path.name for path in (tmp_path / "new/models").iterdir()] == ["encoder"]
    assert OnnxEncoder("new/models/encoder").digest == OnnxEncoder().digest


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["--encoder", "none", "--judge", "none"], "Name an --encoder"),
        (["--encoder", "examples"], "has no config.json"),
        (["--output", "examples/faq.csv"], "Choose another place"),
        (["--output", "-"], "a folder's name"),
    ],
)
def test_mistakes_name_the_fix(run, arguments, fix):
    status, _, err = run("download", *arguments)
    assert status == 2
    assert fix in err
