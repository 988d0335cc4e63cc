"""The cache itself: an equal call first, then the few nearest requests, each put to the veto."""

import json
import os
from collections import deque
from hashlib import sha256
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from spacy_structsim.errors import SettingsError
from spacy_structsim.integrations.cache.prompts import Prompt
from spacy_structsim.integrations.cache.store import Address, EntryStore, RequestKeys
from spacy_structsim.integrations.cache.vetoing import OTHER_CONTEXT, Refusal, Vetoer
from spacy_structsim.jobs.arguments import as_count
from spacy_structsim.jobs.corpus.keys import keys_of, unit
from spacy_structsim.jobs.corpus.neighbours import largest

__all__ = ["AnswerCache", "Call"]

_CANDIDATES = 3  # requests that are compared in full
_NEAR = 0.6  # the least cosine of such a request
_AGREEING = 0.1  # is added to the cosine for equal amounts, and again for an equal reading
_LOGGED = 1000  # refusals


class Call(NamedTuple):
    """A call to a model. Only `text` may be reworded; `history` is any data for JSON."""

    model: str
    history: Any
    text: str = ""
    instructions: tuple[str, ...] = ()  # those texts of the history that may say what to do
    settings: Any = None  # those that `model` leaves out, as data for JSON


class AnswerCache:
    """Answers, as strings, by their calls."""

    def __init__(
        self,
        nlp: Language,
        path: str | os.PathLike[str] | None,
        max_size: int,
        ttl: float | None,
        min_score: float,
    ) -> None:
        self._vetoer = Vetoer(nlp, min_score, "A cache")
        if ttl is not None and (isinstance(ttl, bool) or not isinstance(ttl, Real) or not ttl > 0):
            raise SettingsError(f"ttl must be a number of seconds above 0, or None, not {ttl!r}.")
        max_size = as_count(max_size, "max_size")
        scorer = self._vetoer.scorer
        self._keys("Ready?")  # a model that cannot be loaded is an error now, and no miss later
        self._space = scorer.vectors.name, sorted(scorer.digests().items())
        self.store = EntryStore(path, max_size, ttl and float(ttl))
        self.refusals: deque[Refusal] = deque(maxlen=_LOGGED)

    def get(self, call: Call) -> str | None:
        """The answer to this call, or to one that says the same."""
        prompt = self._vetoer.split(call.text)
        address = self._address(call, prompt)
        if (found := self.store.find(address.key)) is None and prompt.request:
            found = self._reworded(call, prompt, address)
        return None if found is None else self.store.use(found)

    def put(self, call: Call, answer: str) -> None:
        """Keep the answer, in place of any to the very same call."""
        prompt = self._vetoer.split(call.text)
        keys = self._keys(prompt.request) if prompt.request else RequestKeys()
        self.store.put(self._address(call, prompt), keys, prompt.request, answer)

    def clear(self, model: str | None = None) -> None:
        """Forget the answers of one model; or all answers, and the refusals."""
        self.store.clear(None if model is None else _digest(model))
        if model is None:
            self.refusals.clear()
            self._vetoer.passage.cache_clear()

    def _reworded(self, call: Call, prompt: Prompt, address: Address) -> int | None:
        keys, refusals = self._keys(prompt.request), []
        rows = self.store.keys_in(address.partition, address.frame)
        for id, stored in self._nearest(rows, keys, _CANDIDATES):
            if not (refusal := self._vetoer.refusal(prompt, stored, call.instructions)):
                return id
            refusals.append(refusal)
        if not rows:  # a new context, in which the question may be an old one
            others = self._nearest(self.store.keys_in(address.partition, None), keys, 1)
            refusals = [Refusal(prompt.request, stored, (OTHER_CONTEXT,)) for _, stored in others]
        self.refusals.extend(refusals[:1])
        return None

    def _nearest(
        self, rows: list[tuple[int, int, int, bytes]], keys: RequestKeys, count: int
    ) -> list[tuple[int, str]]:
        """Vectors alone cannot tell apart requests that differ in a figure or in who does what."""
        if not rows:
            return []
        ids, amounts, readings, vectors = zip(*rows, strict=True)
        table = np.frombuffer(b"".join([keys.vector, *vectors]), np.int8)
        units = unit(table.reshape(len(rows) + 1, -1))
        cosines = units[1:] @ units[0]
        agreeing = np.equal(amounts, keys.amounts) * 1.0 + np.equal(readings, keys.reading)
        near = np.flatnonzero(cosines >= _NEAR)
        best = near[largest((cosines + _AGREEING * agreeing)[near], count)]
        found = ((ids[k], self.store.request(ids[k])) for k in best)
        return [(id, request) for id, request in found if request]

    def _keys(self, request: str) -> RequestKeys:
        keys = keys_of([self._vetoer.passage(request)], self._vetoer.scorer)
        return RequestKeys(int(keys.values[0]), int(keys.readings[0]), keys.vectors[0].tobytes())

    def _address(self, call: Call, prompt: Prompt) -> Address:
        """Vectors of another source cannot be compared with ours, so they get another partition."""
        scope = _digest([call.model, call.history, *filter(None, [call.settings])]).hex()
        partition = _digest([scope, self._space]) if prompt.request else b""
        frame = _digest([prompt.before, prompt.after])
        return Address(_digest([scope, call.text]), _digest(call.model), partition, frame)


def _digest(data: Any) -> bytes:
    return sha256(json.dumps(data, sort_keys=True).encode()).digest()[:16]
