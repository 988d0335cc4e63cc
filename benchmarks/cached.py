"""An encoder and a judge whose outputs are kept on disk, since the models are slow."""

import sqlite3
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

__all__ = ["CachedEncoder", "CachedJudge"]

Rows = NDArray[np.float32]


class _Store:
    def __init__(self, model: OnnxEncoder | OnnxJudge, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.name = model.name
        self._db = sqlite3.connect(folder / f"outputs-{model.digest[-16:]}.sqlite", timeout=600)
        self._db.execute("create table if not exists rows (key blob primary key, row blob)")

    def _rows(self, inputs: Sequence[str], run: Callable[[list[int]], Rows]) -> Rows:
        keys = [sha256(text.encode()).digest()[:16] for text in inputs]
        query = "select key, row from rows where key = ?"
        found = dict(row for key in set(keys) for row in self._db.execute(query, [key]))
        if missing := {key: i for i, key in enumerate(keys) if key not in found}:
            new = dict(zip(missing, map(bytes, run(list(missing.values()))), strict=True))
            with self._db:
                self._db.executemany("insert or replace into rows values (?, ?)", new.items())
            found |= new
        return np.array([np.frombuffer(found[key], np.float32) for key in keys])


class CachedEncoder(_Store):
    def __init__(self, model: OnnxEncoder, folder: Path) -> None:
        super().__init__(model, folder)
        self._model = model

    def encode(self, texts: Sequence[str]) -> Rows:
        return self._rows(texts, lambda places: self._model.encode([texts[i] for i in places]))


class CachedJudge(_Store):
    def __init__(self, model: OnnxJudge, folder: Path) -> None:
        super().__init__(model, folder)
        self._model = model

    def judge(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Rows:
        def run(places: list[int]) -> Rows:
            return self._model.judge(
                *([side[i] for i in places] for side in (premises, hypotheses))
            )

        return self._rows(list(map("{}\0{}".format, premises, hypotheses)), run)
