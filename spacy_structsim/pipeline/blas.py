"""The parser's matrix products on NumPy's BLAS, which is faster than the BLIS inside thinc.

Results differ only by rounding. On several threads, BLAS is many times slower once the cores are
busy, and the number of threads is the host's to set. So where that is over one, a product is cut
into tiles that are too small for BLAS to share out.
"""

from typing import Any

import numpy as np
from spacy.language import Language
from thinc.api import Model, NumpyOps
from threadpoolctl import threadpool_info

__all__ = ["TiledOps", "use_numpy_blas"]

_UNSHARED = 4 * 65_536  # multiplications; up to this many, OpenBLAS stays on the calling thread
_SIDE = 16  # a tile's rows, and its fewest columns


def use_numpy_blas(nlp: Language) -> None:
    """Switch the layers that run on BLIS. Those on a GPU or on Apple's library are left alone."""
    threads = {blas["num_threads"] for blas in threadpool_info() if blas["user_api"] == "blas"}
    ops = NumpyOps(use_blis=False) if threads <= {1} else TiledOps()
    for _, component in nlp.components:
        model = getattr(component, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops


class TiledOps(NumpyOps):
    """Multiplies tile by tile, in one call of NumPy. What fits no tile is left to thinc."""

    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        a, b = x.T if trans1 else x, y if trans2 else y.T
        depth = a.shape[-1]
        if out is not None or not (a.ndim == b.ndim == 2 and 0 < depth * _SIDE**2 <= _UNSHARED):
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        width = 2 * _SIDE if 2 * depth * _SIDE**2 <= _UNSHARED else _SIDE
        rows, columns = _strips(a, _SIDE), _strips(b, width).transpose(0, 2, 1).copy()
        tiles = np.empty((len(rows), _SIDE, len(columns), width), np.result_type(a, b))
        np.matmul(rows[:, None], columns, out=tiles.transpose(0, 2, 1, 3))
        product = tiles.reshape(len(rows) * _SIDE, len(columns) * width)
        return np.ascontiguousarray(product[: len(a), : len(b)])


def _strips(matrix: Any, height: int) -> Any:
    """The matrix as a stack of strips. Zeros fill the last."""
    if lacking := -len(matrix) % height:
        matrix = np.concatenate([matrix, np.zeros((lacking, matrix.shape[1]), matrix.dtype)])
    return np.ascontiguousarray(matrix).reshape(-1, height, matrix.shape[1])
