"""Write trained weights as an 8-bit ONNX graph.

The usual export scales each layer's inputs by the range of the whole batch, so that a text's vector
depends on its neighbours. This graph uses fixed ranges, and a third of the nodes.
"""

from collections.abc import Sequence

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from .bert import ATTENTION, HEADS, Weights, encode, layers_of

_COVERED_PIECES = 0.99
# Without VNNI, the sum of two products of full bytes can overflow.
_LARGEST_WEIGHT = 63

type Array = NDArray[np.generic]


def to_onnx(weights: Weights, samples: Sequence[Sequence[int]]) -> bytes:
    """Return the graph. `samples` are typical texts, which set the ranges."""
    inputs: Weights = {}
    with torch.no_grad():
        encode(weights, samples, inputs)
    return _Graph(weights, inputs).serialize()


class _Graph:
    """BERT over unpadded texts."""

    def __init__(self, weights: Weights, inputs: Weights) -> None:
        self._layers = layers_of(weights)
        self._weights = {name: value.numpy() for name, value in weights.items()}
        self._inputs = {name: value.float().numpy() for name, value in inputs.items()}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def serialize(self) -> bytes:
        states = self._embed()
        for layer in self._layers:
            states = self._layer(states, layer)
        pieces = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "pieces"])
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "smsfaq", [pieces], [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=9, opset_imports=operators).SerializeToString()

    def _embed(self) -> str:
        words, places, kinds = (
            self._weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        rounded, scales = _to_bytes(words, 127)
        found = self._node("Cast", self._node("Gather", rounded, "input_ids"), to=TensorProto.FLOAT)
        found = self._node("Mul", found, self._node("Gather", scales[:, None], "input_ids"))
        length = self._node("Shape", "input_ids", start=1)
        places = self._node("Slice", places[:128] + kinds[0], np.array([0]), length)
        return self._norm(found, places, "embeddings")

    def _layer(self, states: str, layer: str) -> str:
        names = [f"{layer}.attention.self.{part}" for part in ATTENTION]
        rounded, scale, zero, weights, scales, biases = self._operands(states, names)
        inputs = (rounded, weights, biases, scale, scales, "", zero)
        heard = self._node("QAttention", *inputs, domain="com.microsoft", num_heads=HEADS)
        heard = self._dense(heard, f"{layer}.attention.output.dense")
        states = self._norm(heard, states, f"{layer}.attention.output")
        wide = self._dense(states, f"{layer}.intermediate.dense")
        wide = self._node("Gelu", wide, domain="com.microsoft")
        return self._norm(self._dense(wide, f"{layer}.output.dense"), states, f"{layer}.output")

    def _dense(self, states: str, name: str) -> str:
        rounded, scale, zero, weights, scales, biases = self._operands(states, [name])
        inputs = (rounded, weights, scale, scales, zero, "", biases)
        return self._node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _operands(self, states: str, names: list[str]) -> tuple[str | Array, ...]:
        """Round the input and the weights of dense layers that share that input."""
        seen = self._inputs[names[0]]
        low, high = np.quantile([-seen.min(axis=1), seen.max(axis=1)], _COVERED_PIECES, axis=1)
        scale = np.array((high + low) / 255, np.float32)
        zero = np.array(round(float(low / scale)), np.uint8)
        weights, biases = (
            np.concatenate([self._weights[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        rounded, scales = _to_bytes(weights, _LARGEST_WEIGHT)
        states = self._node("QuantizeLinear", states, scale, zero)
        return states, scale, zero, rounded.T, scales, biases

    def _norm(self, one: str, other: str, name: str) -> str:
        parameters = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self._node("Add", one, other)
        return self._node("LayerNormalization", total, *parameters, epsilon=1e-12)

    def _node(self, operator: str, *inputs: str | Array, **settings: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **settings))
        return output

    def _constant(self, value: Array) -> str:
        self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
        return self._constants[-1].name


def _to_bytes(rows: Array, largest: int) -> tuple[Array, Array]:
    """Round each row on a scale of its own."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-8) / largest
    return np.round(rows / scales[:, None]).astype(np.int8), scales
