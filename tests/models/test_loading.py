import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_allclose

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

MODELS = {"encoder": OnnxEncoder, "judge": OnnxJudge}
PAIR = ["Ann paid the bill."], ["Ann paid."]


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ({"model": ""}, "Name the folder"),
        ({"model": None}, "Name the folder"),
        ({"model": "./no/such/folder"}, "Name the folder"),
        ({"model": __file__}, "Name the folder"),
        ({"model": ".", "revision": "main"}, "none for a folder"),
        ({"revision": 3}, "branch, tag or commit"),
        ({"threads": 0}, "from 1 up"),
        ({"threads": True}, "from 1 up"),
        ({"providers": "CPUExecutionProvider"}, "Give a list"),
        ({"providers": []}, "Give a list"),
        ({"providers": ["AbacusExecutionProvider"]}, "CPUExecutionProvider"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, fix):
    with pytest.raises(SettingsError, match=fix):
        OnnxJudge(**arguments)


def test_nothing_heavy_is_imported_before_first_use():
    code = (
        "import sys; sys.modules['torch'] = None\n"  # or thinc imports it, where it is installed
        "import spacy_structsim, spacy_structsim.cli.commands as cli; cli.app_with(cli.COMMANDS)\n"
        "from spacy_structsim.models.judge import OnnxJudge\n"
        "OnnxJudge(); spacy_structsim.load()('A dog barks.')\n"
        "print({'huggingface_hub', 'onnx', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_pickle_has_no_session_and_threads_share_one_load(judge):
    data = pickle.dumps(judge)
    copy = pickle.loads(data)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: copy.judge(*PAIR), range(4)))
    assert len(data) < 1000
    assert_allclose(results, [judge.judge(*PAIR)] * 4, atol=1e-6)


def test_a_copy_has_the_same_digest_and_results(encoder, judge, copies):
    local = OnnxEncoder(copies / "encoder", providers=[["CPUExecutionProvider", {}]])
    assert local.digest == encoder.digest != judge.digest == OnnxJudge(copies / "judge").digest
    assert_allclose(local.encode(PAIR[0]), encoder.encode(PAIR[0]), atol=1e-6)


def test_a_copy_replaces_only_an_earlier_copy(encoder, tmp_path):
    encoder.save(tmp_path / "copy")
    OnnxEncoder(tmp_path / "copy").save(tmp_path / "copy")
    with pytest.raises(InputError, match="Choose another name"):
        encoder.save(tmp_path)
    assert OnnxEncoder(tmp_path / "copy").digest == encoder.digest


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[1]"])
@pytest.mark.parametrize(
    ("role", "file"),
    [
        ("encoder", "onnx/model.onnx"),
        ("encoder", "tokenizer.json"),
        ("encoder", "config.json"),
        ("encoder", "1_Pooling/config.json"),
        ("judge", "config.json"),
    ],
)
def test_a_damaged_file_is_named(variant, role, file, content):
    with pytest.raises(InputError, match=f"{file}, which may be damaged.*again"):
        MODELS[role](variant(role, {file: content})).load()


@pytest.mark.parametrize(
    ("changes", "fix"),
    [
        ({"tokenizer.json": None}, "has no tokenizer.json"),
        ({"model.safetensors": None}, "export it"),
        ({"config.json": {"model_type": "roberta"}}, "export it"),
        ({"config.json": {"conv_kernel_size": 3}}, "export it"),
    ],
)
def test_a_model_that_cannot_run_is_refused(variant, changes, fix):
    with pytest.raises(SettingsError, match=fix):
        OnnxJudge(variant("judge", changes)).load()
