"""The steps in order: parse each distinct text, find candidates, compare them, and group."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.language import Language

from spacy_structsim.compare.base import EncodingMethod
from spacy_structsim.errors import InputError
from spacy_structsim.jobs.arguments import Progress, as_pattern, as_progress
from spacy_structsim.jobs.corpus.reading import Id, checked_ids, read_all
from spacy_structsim.jobs.dedupe.fields import read_fields
from spacy_structsim.jobs.dedupe.grouping import Comparisons
from spacy_structsim.jobs.dedupe.inputs import inputs_of, read_rows
from spacy_structsim.jobs.dedupe.pairs import NEAR, candidates
from spacy_structsim.jobs.dedupe.results import DedupeResult, check_rule, result_of
from spacy_structsim.jobs.texts import verdict_method_of
from spacy_structsim.parallel import Workers

__all__ = ["THRESHOLD", "dedupe"]

THRESHOLD = 0.8


def dedupe(
    nlp: Language,
    texts: Iterable[str | Sequence[str | None] | None],
    ids: Iterable[Id] | None = None,
    *,
    threshold: float = THRESHOLD,
    unsure: bool = False,
    against: Iterable[str | Sequence[str | None] | None] | None = None,
    against_ids: Iterable[Id] | None = None,
    fields: Iterable[Mapping[str, Any]] | None = None,
    against_fields: Iterable[Mapping[str, Any]] | None = None,
    ignore: str | re.Pattern[str] | None = None,
    keep_blank: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> DedupeResult:
    """Keep the first of the texts that say the same, and list the near twins that conflict.

    Texts with a conflict are never put together.

    Args:
        nlp: A pipeline with `struct_sim`, as `load` gives.
        texts: The texts, in order. A tuple, such as a subject and a body, is read as one.
        ids: A string or an integer for each. The default is its position.
        threshold: The least score of a duplicate against its kept text.
        unsure: Whether the verdict "unsure" makes a duplicate, as "same" does.
        against: Texts that exist already. New ones may join them, and they stay as they are.
        against_ids: The ids of those.
        fields: For each text, values by name that a duplicate must share, such as its amount.
        against_fields: Those of the existing texts. Only names that both sides have count.
        ignore: A regular expression for what is not compared.
        keep_blank: Whether each blank text is kept. Otherwise they are copies of each other.
        workers: How many local processes work; -1 is one for each core.
        scheduler: The address of a Dask cluster, to work there instead.
        progress: Is called with a line of text for each step.
    """
    method = verdict_method_of(nlp, "dedupe")
    near = method.near if isinstance(method, EncodingMethod) else NEAR
    check_rule(threshold, unsure=unsure, keep_blank=keep_blank)
    pattern, progress = as_pattern(ignore, "ignore"), as_progress(progress)
    if against is None and against_ids is not None:
        raise InputError("against_ids are the ids of existing texts. Give those as against.")
    pool = Workers(nlp, workers=workers, scheduler=scheduler)
    old = read_rows(nlp, () if against is None else against, "against", keep_blank)
    new = read_rows(nlp, texts, "texts", keep_blank)
    names = checked_ids(against_ids, len(old)) + checked_ids(ids, len(new))
    rest = read_fields(against_fields, len(old), "against_fields")
    rest += read_fields(fields, len(new), "fields")
    inputs = inputs_of(names, old + new, rest, len(old), pattern, keep_blank)
    distinct, settled = [inputs.compared[place] for place in inputs.firsts], inputs.settled
    comparisons = Comparisons(nlp, [b""] * settled, [])
    if len(distinct) > settled:
        with pool:
            records, keys = read_all(pool, distinct, progress)
            progress("Finding candidates")
            pairs = [pair for pair in candidates(distinct, keys, near) if pair[1] >= settled]
            comparisons = Comparisons(nlp, records, pairs)
            comparisons.compare_all(pool, progress)
    progress("Grouping")
    return result_of(inputs, comparisons, threshold, unsure)
