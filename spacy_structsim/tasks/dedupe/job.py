"""The steps in order: parse each distinct text, find candidates, compare them, and group."""

from collections.abc import Iterable

from spacy.language import Language

from spacy_structsim.methods.base import EncodingMethod
from spacy_structsim.parallel import Workers
from spacy_structsim.tasks.corpus.reading import Id, Progress, checked_ids, read_all
from spacy_structsim.tasks.dedupe.grouping import Comparisons
from spacy_structsim.tasks.dedupe.pairs import NEAR, candidates
from spacy_structsim.tasks.dedupe.results import DedupeResult, Inputs, check_rule, result_of
from spacy_structsim.tasks.texts import each_fitting, verdict_method_of

__all__ = ["THRESHOLD", "dedupe"]

THRESHOLD = 0.8


def dedupe(
    nlp: Language,
    texts: Iterable[str],
    ids: Iterable[Id] | None = None,
    *,
    threshold: float = THRESHOLD,
    unsure: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> DedupeResult:
    """Keep the first of the texts that say the same, and list the near twins that conflict.

    A duplicate scores at least `threshold` against its kept text, with the verdict "same", or also
    "unsure" if `unsure` is set. Texts with a conflict are never put together.
    """
    method = verdict_method_of(nlp, "dedupe")
    near = method.near if isinstance(method, EncodingMethod) else NEAR
    check_rule(threshold, unsure)
    pool = Workers(nlp, workers=workers, scheduler=scheduler)
    given = list(each_fitting(nlp, texts, "texts"))
    names = checked_ids(ids, len(given))
    distinct: dict[str, int] = {}
    rows = [distinct.setdefault(text if text.strip() else "", len(distinct)) for text in given]
    comparisons = Comparisons(nlp, [], [])
    if given:
        with pool:
            records, keys = read_all(pool, list(distinct), progress)
            if progress:
                progress("Finding candidates")
            comparisons = Comparisons(nlp, records, candidates(keys, near))
            comparisons.compare_all(pool, progress)
    if progress:
        progress("Grouping")
    return result_of(Inputs(names, given, rows, comparisons), threshold, unsure)
