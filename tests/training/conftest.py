import json

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

from spacy_structsim.models.judge import STOCK_JUDGE, OnnxJudge

PIECES = 4000
NARROW = {384: 16, 1536: 32, 128100: PIECES}


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with a DeBERTa-v3 of three narrow layers and random weights."""
    stock, folder = OnnxJudge(STOCK_JUDGE).files.folder, tmp_path_factory.mktemp("tiny")
    config = json.loads((stock / "config.json").read_bytes())
    config |= {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = json.loads((stock / "tokenizer.json").read_bytes())  # whole, it is slow to load
    del tokenizer["model"]["vocab"][PIECES:]
    tokenizer["added_tokens"] = [x for x in tokenizer["added_tokens"] if x["id"] < PIECES]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    rng, tensors = np.random.default_rng(0), {}
    with safe_open(stock / "model.safetensors", "np") as file:
        for name in file.keys():  # noqa: SIM118
            shape = [NARROW.get(size, size) for size in file.get_slice(name).get_shape()]
            mean = float(name.endswith("LayerNorm.weight"))
            tensors[name] = rng.normal(mean, 0.25, shape).astype(np.float32)
    save_file(tensors, folder / "model.safetensors")
    return folder
