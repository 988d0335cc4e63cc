"""An encoder and a judge whose outputs are kept on disk, since the models are slow."""

import sqlite3
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_structsim.models.base import Judgments
from spacy_structsim.models.encoder import OnnxEncoder
from spacy_structsim.models.judge import OnnxJudge

__all__ = ["CachedEncoder", "CachedJudge"]

Rows = NDArray[np.float32]


class _Store:
    def __init__(self, model: OnnxEncoder | OnnxJudge, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.name, self.digest = model.name, model.digest
        self._db = sqlite3.connect(
            folder / f"outputs-{model.files.adapted_digest[-16:]}.sqlite", timeout=600
        )
        self._db.execute("create table if not exists rows (key blob primary key, row blob)")

    def _rows(self, inputs: Sequence[str], run: Callable[[list[int]], Any]) -> list[Rows]:
        keys = [sha256(text.encode()).digest()[:16] for text in inputs]
        query = "select key, row from rows where key = ?"
        found = dict(row for key in set(keys) for row in self._db.execute(query, [key]))
        if missing := {key: i for i, key in enumerate(keys) if key not in found}:
            new = dict(zip(missing, map(bytes, run(list(missing.values()))), strict=True))
            with self._db:
                self._db.executemany("insert or replace into rows values (?, ?)", new.items())
            found |= new
        return [np.frombuffer(found[key], np.float32) for key in keys]


class CachedEncoder(_Store):
    def __init__(self, model: OnnxEncoder, folder: Path) -> None:
        super().__init__(model, folder)
        self._model = model

    def encode(self, texts: Sequence[str]) -> Rows:
        return np.array(self._rows(texts, lambda at: self._model.encode([texts[i] for i in at])))


class CachedJudge(_Store):
    def __init__(self, model: OnnxJudge, folder: Path) -> None:
        super().__init__(model, folder)
        self._model, self.is_tuned = model, model.is_tuned

    def judge(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Rows:
        return self.judgments(premises, hypotheses).probabilities

    def judgments(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Judgments:
        def run(places: list[int]) -> list[Rows]:
            found = self._model.judgments(*([x[i] for i in places] for x in (premises, hypotheses)))
            return list(map(np.hstack, zip(*(x for x in found if x is not None), strict=True)))

        rows = self._rows(list(map("{}\0{}".format, premises, hypotheses)), run)
        heads = np.array([row[:5] for row in rows] or np.zeros((0, 3)))
        if heads.shape[1] == 3:
            return Judgments(heads)
        return Judgments(heads[:, :3], heads[:, 3], heads[:, 4], [row[5:] for row in rows])
