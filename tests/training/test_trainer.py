import json

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from spacy_structsim.errors import SettingsError
from spacy_structsim.models.adapter import ADAPTER, Adapter
from spacy_structsim.models.base import CONTRADICTION, ENTAILMENT
from spacy_structsim.models.judge import OnnxJudge, label_columns
from spacy_structsim.models.tokens import Subwords
from spacy_structsim.training import trainer
from spacy_structsim.training.examples import Example, batches_of
from spacy_structsim.training.network import AdaptedDeberta
from spacy_structsim.training.trainer import Recipe, train

TRUE = Example("Ann paid the bill.", "Ann paid.", "entailment", 1.0, 0.8, ())
FALSE = Example("It is red.", "It is bluish-green, I think.", "contradiction", 0.0, 0.2, (2,))
EXAMPLES = [TRUE, FALSE] * 120
RECIPE = Recipe(rank=4, learning_rate=0.03, batch_tokens=48)
PAIRS = [TRUE.premise, FALSE.premise], [TRUE.hypothesis, FALSE.hypothesis]


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(OnnxJudge(tiny), EXAMPLES, folder, RECIPE, lambda _: None)
    return folder


def test_every_head_learns_and_the_folder_is_a_judge(trained):
    found = OnnxJudge(trained, threads=1).judgments(*PAIRS)
    assert found.probabilities.argmax(axis=1).tolist() == [ENTAILMENT, CONTRADICTION]
    assert_allclose([found.same, found.likeness], [[1, 0], [0.8, 0.2]], atol=0.15)
    assert [np.flatnonzero(words > 0.5).tolist() for words in found.unsupported] == [[], [2]]


def test_the_merged_graph_agrees_with_torch(tiny, trained):
    judge, config = OnnxJudge(trained, threads=1), json.loads((tiny / "config.json").read_bytes())
    network = AdaptedDeberta(
        tiny / "model.safetensors", config, RECIPE.rank, 1, torch.device("cpu"), torch.float32
    )
    network.start_from(Adapter.read(trained / ADAPTER).tensors)
    example = Example("Bo did not pay. " * 40, "It was good", unsupported=())
    (batch,) = batches_of([example], Subwords(judge.files, 2), 512, 512, 0)
    logits, tokens = (x[0].detach() for x in network(batch.ids, batch.mask))
    found = judge.judgments([example.premise], [example.hypothesis])
    labels = found.probabilities[0, label_columns(judge.files)]
    assert_allclose(labels, logits[:3].softmax(0), atol=1e-4)
    assert_allclose([*found.same, *found.likeness], logits[3:].sigmoid(), atol=1e-4)
    assert_allclose(found.unsupported[0], tokens[batch.unsupported[0] == 0].sigmoid(), atol=1e-4)


def test_a_stopped_run_goes_on_to_the_same_adapter(tiny, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_SAVE_EVERY", 0)
    lines = []

    def stop_at_the_fifth(line):
        lines.append(line)
        if len(lines) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(OnnxJudge(tiny), EXAMPLES, tmp_path, RECIPE, stop_at_the_fifth)
    monkeypatch.undo()
    train(OnnxJudge(tiny), EXAMPLES, tmp_path, RECIPE, lines.append)
    assert lines[5].startswith("Step 6 of")
    assert (tmp_path / ADAPTER).read_bytes() == (trained / ADAPTER).read_bytes()


def test_an_adapter_is_trained_further_and_still_names_the_stock_model(tiny, trained, tmp_path):
    train(OnnxJudge(trained), [TRUE], tmp_path, Recipe(learning_rate=1e-6), lambda _: None)
    old, new = (Adapter.read(folder / ADAPTER) for folder in (trained, tmp_path))
    assert new.base == str(tiny.resolve())
    assert_allclose(new.tensors["pooler.dense.up"], old.tensors["pooler.dense.up"], atol=1e-3)


def test_a_model_with_only_an_onnx_file_is_refused(tiny, tmp_path):
    for name in ("config.json", "tokenizer.json"):
        (tmp_path / name).symlink_to(tiny / name)
    (tmp_path / "model.onnx").touch()
    with pytest.raises(SettingsError, match="Name a DeBERTa-v3"):
        train(OnnxJudge(tmp_path), EXAMPLES, tmp_path / "out")
