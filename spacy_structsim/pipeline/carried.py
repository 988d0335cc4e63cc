"""A tuned judge's folder is small, so a saved pipeline holds its content, as for a weights file."""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any

from spacy_structsim.errors import InputError

__all__ = ["carried_by", "restored"]


def carried_by(models: Mapping[str, Any]) -> dict[str, Any]:
    """As plain data, the name and the files of each model that has some to carry, by setting."""
    return {
        setting: {
            "name": model.name,
            "files": {name: b64encode(data).decode() for name, data in model.carried.items()},
        }
        for setting, model in models.items()
        if getattr(model, "carried", None)
    }


def restored(models: Mapping[str, Any], saved: bytes) -> dict[str, Any]:
    """The models, with what was `saved` in place of each folder that the settings still name."""
    found = dict(models)
    try:
        for setting, entry in json.loads(saved).get("carried", {}).items():
            given = models.get(setting)
            if getattr(given, "name", given) == entry["name"]:
                from spacy_structsim.models.judge import OnnxJudge

                files = {name: b64decode(x, validate=True) for name, x in entry["files"].items()}
                judge = given if isinstance(given, OnnxJudge) else OnnxJudge()
                found[setting] = judge.carrying(entry["name"], files)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            "The judge in the saved struct_sim component is damaged. Save the pipeline again."
        ) from error
    return found
