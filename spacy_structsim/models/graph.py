"""Write an ONNX graph node by node. Weights go straight to disk, so building takes little RAM."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

__all__ = ["GRAPH", "WEIGHTS", "GraphWriter"]

GRAPH, WEIGHTS = "graph.onnx", "weights.bin"
_OPSET, _IR_VERSION = 17, 8
_FUSED = {"BiasGelu", "FusedMatMul", "SkipLayerNormalization"}  # ONNX Runtime's own operators
_ALIGNMENT = 64


class GraphWriter:
    """Values are known by their names, which each method returns."""

    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, dtype: type, shape: list[int | str]) -> str:
        """A value that the caller feeds."""
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def weight(self, array: NDArray[Any]) -> str:
        """A constant in fp32."""
        name = f"c{len(self._constants)}"
        data = np.ascontiguousarray(array, "<f4").tobytes()
        self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=array.shape)
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": WEIGHTS, "offset": self._weights.tell(), "length": len(data)}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(data)
        self._constants.append(tensor)
        return name

    def op(self, kind: str, *inputs: str | list[int], **attributes: Any) -> str:
        """The result of an operator. A list among its inputs is a constant, such as a shape."""
        names = [value if isinstance(value, str) else self._integers(value) for value in inputs]
        name = f"{kind}{len(self._nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        self._nodes.append(helper.make_node(kind, names, [name], name, domain=domain, **attributes))
        return name

    def save(self, folder: Path, output: str) -> None:
        """Write the graph beside its weights."""
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "graph", self._inputs, [result], self._constants)
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        (folder / GRAPH).write_bytes(model.SerializeToString())

    def _integers(self, values: list[int]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name
