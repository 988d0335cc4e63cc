"""The tuned judge that each release stored still opens whole, alone and in a pipeline."""

import json

import pytest

from spacy_structsim.models.judge import OnnxJudge
from tests.promises import sample_tuned, samples
from tests.promises.sample_texts import scores

pytestmark = pytest.mark.filterwarnings("error::spacy_structsim.StructSimWarning")


@pytest.mark.parametrize("folder", samples.releases(sample_tuned.FOLDER), ids=lambda x: x.name)
def test_the_adapter_and_the_cuts_are_kept(folder):
    judge, saved = OnnxJudge(folder / "judge"), samples.read_component(folder)
    stored = json.loads((folder / "judge/tuning.json").read_bytes())["cuts"]
    assert judge.is_tuned and judge.cuts._asdict() == stored and any(stored.values())
    assert saved.get_pipe("struct_sim").scorer.method().judge.carried == judge.carried
    assert scores(saved) == pytest.approx(scores(sample_tuned.under(folder / "judge")), abs=1e-4)
