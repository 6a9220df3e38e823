"""Rebuild the graph that runs MiniLM: `python -m tools.encoder_graph`.

The published graph scales each layer's inputs to 8 bits by the range of the whole batch, so a
text's vector depends on its neighbours. This one uses fixed ranges, and a third of the nodes. It
holds no weights: it points into the published file.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from smsfaq.encoders import MODEL_FILE, TOKENIZER_FILE, default_file
from smsfaq.encoders.onnx import MINILM_GRAPH, WEIGHTS, load_tokenizer

from .tasks import own_topics

_LAYERS = 6
_HEADS = 12
_COVERED_TEXTS = 0.9
_ATTENTION = ("query", "key", "value")

Range = tuple[float, float]


class _Graph:
    """BERT over unpadded texts, one range for each input of a dense layer."""

    def __init__(self, published: bytes, ranges: Sequence[Range]) -> None:
        self._published = published
        self._source = onnx.load_from_string(published).graph
        self._tensors = {tensor.name: tensor for tensor in self._source.initializer}
        self._ranges = iter(ranges)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, TensorProto] = {}

    def serialize(self) -> bytes:
        states = self._embed()
        for number in range(_LAYERS):
            states = self._layer(states, f"encoder.layer.{number}")
        pieces = helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "pieces"])
        output = helper.make_tensor_value_info(states, TensorProto.FLOAT, None)
        constants = list(self._constants.values())
        graph = helper.make_graph(self._nodes, "minilm", [pieces], [output], constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=9, opset_imports=operators).SerializeToString()

    def _embed(self) -> str:
        def look_up(table: str, operator: str, *where: str | NDArray[np.generic]) -> str:
            name = f"embeddings.{table}_embeddings.weight"
            rows = self._node(operator, f"{name}_quantized", *where)
            return self._node("DequantizeLinear", rows, f"{name}_scale", f"{name}_zero_point")

        length = self._node("Shape", "input_ids", start=1)
        places = look_up("position", "Slice", np.array([0]), length)
        places = self._node("Add", places, look_up("token_type", "Gather", np.array(0)))
        return self._norm(look_up("word", "Gather", "input_ids"), places, "embeddings")

    def _layer(self, states: str, layer: str) -> str:
        parts = zip(
            *(self._weights(f"{layer}.attention.self.{n}") for n in _ATTENTION), strict=True
        )
        weights, scales, biases = (self._node("Concat", *part, axis=-1) for part in parts)
        rounded, scale, zero = self._round(states)
        inputs = (rounded, weights, biases, scale, scales, "", zero)
        heard = self._node("QAttention", *inputs, domain="com.microsoft", num_heads=_HEADS)
        heard = self._dense(heard, f"{layer}.attention.output.dense")
        states = self._norm(heard, states, f"{layer}.attention.output")
        wide = self._dense(states, f"{layer}.intermediate.dense")
        wide = self._node("Gelu", wide, domain="com.microsoft")
        return self._norm(self._dense(wide, f"{layer}.output.dense"), states, f"{layer}.output")

    def _dense(self, states: str, name: str) -> str:
        (weights, scales, biases), (rounded, scale, zero) = self._weights(name), self._round(states)
        inputs = (rounded, weights, scale, scales, zero, "", biases)
        return self._node("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _norm(self, one: str, other: str, name: str) -> str:
        parameters = (f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias")
        total = self._node("Add", one, other)
        return self._node("LayerNormalization", total, *parameters, epsilon=1e-12)

    def _round(self, states: str) -> tuple[str, NDArray[np.float32], NDArray[np.uint8]]:
        low, high = next(self._ranges)
        scale = np.array((high - low) / 255, np.float32)
        zero = np.array(round(float(-low / scale)), np.uint8)
        return self._node("QuantizeLinear", states, scale, zero), scale, zero

    def _weights(self, name: str) -> tuple[str, str, str]:
        path = name.replace("encoder.layer.", "").replace(".", "/")
        node = next(n for n in self._source.node if n.name == f"/encoder/layer.{path}/MatMul_quant")
        return node.input[1], node.input[1].replace("_quantized", "_scale"), f"{name}.bias"

    def _node(self, operator: str, *inputs: str | NDArray[np.generic], **settings: object) -> str:
        names = [self._name(value) for value in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **settings))
        return output

    def _name(self, value: str | NDArray[np.generic]) -> str:
        if not isinstance(value, str):
            name = f"c{len(self._constants)}"
            self._constants[name] = numpy_helper.from_array(value, name)
            return name
        if value in self._tensors:
            self._constants[value] = self._pointer_to(self._tensors[value])
        return value

    def _pointer_to(self, tensor: TensorProto) -> TensorProto:
        if not tensor.dims:
            return tensor
        pointer = TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
        pointer.data_location = TensorProto.EXTERNAL
        content = numpy_helper.to_array(tensor).tobytes()
        place = {
            "location": WEIGHTS,
            "offset": self._published.index(content),
            "length": len(content),
        }
        for key, value in place.items():
            pointer.external_data.add(key=key, value=str(value))
        return pointer


def _measure_ranges(published: bytes, texts: Sequence[str]) -> list[Range]:
    """Watch the inputs that the published graph rounds, in the order in which it does."""
    model = onnx.load_from_string(published)
    watched = [n.input[0] for n in model.graph.node if n.op_type == "DynamicQuantizeLinear"]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in watched)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    tokenizer = load_tokenizer(default_file(TOKENIZER_FILE))
    extremes = []
    for ids in (np.array([tokenizer.encode(text).ids]) for text in texts):
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        extremes.append([(-states.min(), states.max()) for states in session.run(watched, feed)])
    return [(-low, high) for low, high in np.quantile(extremes, _COVERED_TEXTS, axis=0).tolist()]


if __name__ == "__main__":
    original = default_file(MODEL_FILE).read_bytes()
    samples = [intent.messages[0] for topic in own_topics() for intent in topic.intents]
    graph = _Graph(original, _measure_ranges(original, samples)).serialize()
    Path(str(MINILM_GRAPH)).write_bytes(graph)
