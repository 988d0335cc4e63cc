"""The training loop. It is seeded, saves as it goes, and resumes."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from spacy_structsim.atomic import atomic_file
from spacy_structsim.errors import MissingDependencyError, SettingsError

try:
    import torch
    from torch.nn import functional
except ImportError as error:
    raise MissingDependencyError(
        "Training needs the extra 'train'. Install its package: pip install torch"
    ) from error

from spacy_structsim.models.adapter import ADAPTER, Adapter
from spacy_structsim.models.files import CHECKPOINT
from spacy_structsim.models.judge import OnnxJudge, label_columns
from spacy_structsim.models.tokens import Subwords
from spacy_structsim.training.examples import Batch, Example, batches_of
from spacy_structsim.training.network import AdaptedDeberta

__all__ = ["Recipe", "train"]

_STATE = "training.pt"
_WARM_UP = 0.05  # of the steps
_BATCHES = 2  # to a step, so that it sees rows of more than one length
_SAVE_EVERY = 60  # seconds
_LIKENESS = 2.0  # its weight in the loss, as a rating has less to lose than a label
_FAULTY = 2.0  # the weight of an unsupported token, since they are few


@dataclass(frozen=True)
class Recipe:
    """`frozen` is the share of the layers, from the lowest, that get no adapter.

    `kept` is the share of the adapter's change that is saved. A judge between the stock one and the
    trained one does better on other kinds of text than either (Wortsman et al. 2022, "WiSE-FT").
    """

    rank: int = 32
    frozen: float = 1 / 3
    learning_rate: float = 6e-4
    batch_tokens: int = 1024
    longest: int = 320
    kept: float = 1.0
    seed: int = 0


def train(
    judge: OnnxJudge,
    examples: Sequence[Example],
    folder: Path,
    recipe: Recipe = Recipe(),
    progress: Callable[[str], None] = print,
) -> None:
    """One pass over the examples. `folder` gets an adapter, and can then be named as a judge.

    If `judge` has an adapter, that is trained further. A run that was stopped goes on where it was.
    """
    files = judge.files
    if files.weights != CHECKPOINT:
        raise SettingsError(f"{judge.name} cannot be trained. Name a DeBERTa-v3 classifier.")
    torch.manual_seed(recipe.seed)
    config, start = files.settings("config.json"), files.read_adapter()
    rank = len(start.tensors["pooler.dense.down"]) if start else recipe.rank
    frozen = round(recipe.frozen * config["num_hidden_layers"])
    network = AdaptedDeberta(files.folder / CHECKPOINT, config, rank, frozen, *_hardware())
    if start:
        network.start_from(start.tensors)
    columns = torch.tensor(label_columns(files)).argsort()
    subwords = Subwords(files, texts_per_row=2)
    batches = batches_of(examples, subwords, recipe.batch_tokens, recipe.longest, recipe.seed)
    steps = [batches[k : k + _BATCHES] for k in range(0, len(batches), _BATCHES)]
    rows_per_step = sum(len(batch.ids) for batch in batches) / max(1, len(steps))
    parameters = list(network.parameters.values())
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    given = json.dumps([files.adapted_digest, asdict(recipe), examples])
    run = hashlib.sha256(given.encode()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    first = _resume(folder / _STATE, run, network, optimizer)
    began = saved = time.monotonic()
    losses: list[float] = []
    for done, step in enumerate(steps[first:], first + 1):
        rising, falling = done / (_WARM_UP * len(steps)), 1 - (done - 1) / len(steps)
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(rising, falling)
        optimizer.zero_grad()
        for batch in step:
            loss = _loss(network, batch, columns) / rows_per_step
            loss.backward()
            losses.append(_BATCHES * loss.item())
        torch.nn.utils.clip_grad_norm_(parameters, 2.0)
        optimizer.step()
        if done == first + 1 or done == len(steps) or time.monotonic() - saved > _SAVE_EVERY:
            state = {"run": run, "done": done, "optimizer": optimizer.state_dict()}
            with atomic_file(folder / _STATE) as file:
                torch.save({**state, "parameters": network.parameters}, file)
            Adapter(*judge.stock, network.tensors(recipe.kept)).write(folder / ADAPTER)
            saved = time.monotonic()
            left = timedelta(seconds=round((saved - began) / (done - first) * (len(steps) - done)))
            mean, losses = sum(losses) / len(losses), []
            progress(f"Step {done:,} of {len(steps):,}: loss {mean:.3f}, {left} left")
    Adapter(*judge.stock, network.tensors(recipe.kept)).write(folder / ADAPTER)


def _hardware() -> tuple[torch.device, torch.dtype]:
    """bfloat16 is several times faster where it is native, and far slower elsewhere."""
    if torch.cuda.is_available():
        device, is_native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, is_native = "mps", False
    else:
        device, is_native = "cpu", bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.device(device), torch.bfloat16 if is_native else torch.float32


def _resume(path: Path, run: str, network: AdaptedDeberta, optimizer: Any) -> int:
    """How many steps of this same run were done before."""
    state = torch.load(path, "cpu", weights_only=True) if path.is_file() else {}
    if state.get("run") != run:
        return 0
    with torch.no_grad():
        for name, parameter in network.parameters.items():
            parameter.copy_(state["parameters"][name])
    optimizer.load_state_dict(state["optimizer"])
    return int(state["done"])


def _loss(network: AdaptedDeberta, batch: Batch, columns: torch.Tensor) -> torch.Tensor:
    """The sum over the rows. A label that allows two columns asks only for their total."""
    logits, of_tokens = network(batch.ids, batch.mask)
    allowed, ratings, unsupported = (
        torch.from_numpy(x).to(logits.device)
        for x in (batch.allowed, batch.ratings, batch.unsupported)
    )
    labels = logits[:, columns].log_softmax(1).masked_fill(~allowed, -torch.inf).logsumexp(1)
    same, likeness = _log_loss(logits[:, 3:], ratings).sum(0)
    tokens = _log_loss(of_tokens, unsupported) * torch.where(unsupported == 1, _FAULTY, 1.0)
    tokens = tokens.sum(1) / (~unsupported.isnan()).sum(1).clamp(min=1)
    return same + _LIKENESS * likeness + tokens.sum() - labels.sum()


def _log_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """0 where the target is not known."""
    each = functional.binary_cross_entropy_with_logits(
        logits, targets.nan_to_num(), reduction="none"
    )
    return each * ~targets.isnan()
