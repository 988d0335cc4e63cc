"""Run a function over a stream of chunks: here, in local processes, or on a Dask cluster.

    with Workers(nlp, workers=4) as pool:
        for result in pool.map(work, chunked(texts, 256)):  # work(nlp, chunk)
            ...

Results come in order, and chunks are drawn only a little ahead, so a stream may be of any length.
Chunks must not depend on the number of workers: the parser's rounding can depend on its batch.
"""

from spacy_structsim.parallel.chunks import chunked
from spacy_structsim.parallel.ownership import forgetting, owning_pipelines
from spacy_structsim.parallel.pool import Workers, map_chunks, process_count

__all__ = ["Workers", "chunked", "forgetting", "map_chunks", "owning_pipelines", "process_count"]
