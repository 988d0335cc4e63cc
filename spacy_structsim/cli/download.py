"""`structsim download`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_structsim.cli.messages import say
from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.models.encoder import DEFAULT_ENCODER, OnnxEncoder
from spacy_structsim.models.judge import DEFAULT_JUDGE, OnnxJudge
from spacy_structsim.models.onnx_model import OnnxModel

__all__ = ["download"]

_NAME = "A name on the Hugging Face Hub, a folder, or none."
_REVISION = "Its branch, tag or commit on the Hub."


def download(
    encoder: Annotated[str, typer.Option(metavar="MODEL", help=_NAME)] = DEFAULT_ENCODER,
    encoder_revision: Annotated[str | None, typer.Option(metavar="NAME", help=_REVISION)] = None,
    judge: Annotated[str, typer.Option(metavar="MODEL", help=_NAME)] = DEFAULT_JUDGE,
    judge_revision: Annotated[str | None, typer.Option(metavar="NAME", help=_REVISION)] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="Also write self-contained copies, as FOLDER/encoder and FOLDER/judge.",
        ),
    ] = None,
    force: Annotated[
        bool,
        typer.Option("--force", help="Fetch again what is cached, to repair it."),
    ] = False,
) -> None:
    """Fetch and build the contextual method's models ahead of their first use."""
    models: dict[str, OnnxModel[Any]] = {}
    if encoder.lower() != "none":
        models["encoder"] = OnnxEncoder(encoder, revision=encoder_revision)
    if judge.lower() != "none":
        models["judge"] = OnnxJudge(judge, revision=judge_revision)
    if not models:
        raise SettingsError("There is nothing to download. Name an --encoder or a --judge.")
    folder = None if output is None else _make_folder(output)
    for role, model in models.items():
        print(role, model.name, model.load(force_download=force).digest, sep="\t", flush=True)
        if folder is not None:
            model.save(folder / role)
            say(f"Wrote {folder / role}. Name it as the {role}.")


def _make_folder(name: str) -> Path:
    if name in ("", "-"):
        raise InputError("--output takes a folder's name, such as models.")
    folder = Path(name).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}. Choose another place.") from error
    return folder
