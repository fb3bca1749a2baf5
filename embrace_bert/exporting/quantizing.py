"""Turn an ONNX graph's products of tokens and weights into int8, with a scale for each token.

onnxruntime's own dynamic quantisation takes one scale from a whole batch, so rows would change each other's answers.
"""

import re

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Seven-bit weights: with all eight, sums overflow on processors that lack VNNI.
_LARGEST_WEIGHT = 63
_WORD_TABLE = re.compile(r"(word|tok)_embeddings\.weight$")
_CONSTANTS: dict[str, np.ndarray] = {
    "int8.last_axis": np.array([-1], np.int64),
    "int8.least": np.array(1e-12, np.float32),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.zero": np.array(128, np.uint8),
}


def _to_bytes(tokens: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [tokens], [f"{tokens}.size"]),
        helper.make_node("ReduceMax", [f"{tokens}.size", "int8.last_axis"], [f"{tokens}.largest"]),
        helper.make_node("Add", [f"{tokens}.largest", "int8.least"], [f"{tokens}.scale"]),
        helper.make_node("Div", [tokens, f"{tokens}.scale"], [f"{tokens}.unit"]),
        helper.make_node("QuantizeLinear", [f"{tokens}.unit", "int8.step", "int8.zero"], [f"{tokens}.bytes"]),
    ]


def _product(tokens: str, weight: str, result: str) -> list[onnx.NodeProto]:
    inputs = [f"{tokens}.bytes", f"{weight}.bytes", "int8.step", f"{weight}.scale", "int8.zero"]
    return [
        helper.make_node("MatMulIntegerToFloat", inputs, [f"{result}.unscaled"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{result}.unscaled", f"{tokens}.scale"], [result]),
    ]


def _lookup(table: str, ids: str, result: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Gather", [f"{table}.bytes", ids], [f"{result}.rows"]),
        helper.make_node("Gather", [f"{table}.scale", ids], [f"{result}.scales"]),
        helper.make_node("Cast", [f"{result}.rows"], [f"{result}.unscaled"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{result}.unscaled", f"{result}.scales"], [result]),
    ]


def _rounded(weight: onnx.TensorProto, largest: int, axis: int) -> dict[str, np.ndarray]:
    exact = numpy_helper.to_array(weight)
    scale = np.maximum(np.abs(exact).max(axis, keepdims=axis == 1), 1e-12) / largest
    return {
        f"{weight.name}.bytes": np.round(exact / scale).astype(np.int8),
        f"{weight.name}.scale": scale.astype(np.float32),
    }


def quantize(model: onnx.ModelProto) -> None:
    """Change `model` in place. The word embeddings shrink too; the layers that run once for each row stay exact."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    by_token = {value.name for value in graph.value_info if len(value.type.tensor_type.shape.dim) == 3}
    added = dict(_CONSTANTS)
    nodes, converted = [], set()
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in weights and _WORD_TABLE.search(node.input[0]):
            added |= _rounded(weights[node.input[0]], 127, axis=1)
            nodes += _lookup(node.input[0], node.input[1], node.output[0])
        elif node.op_type == "MatMul" and node.input[0] in by_token and node.input[1] in weights:
            tokens, weight = node.input
            if tokens not in converted:
                converted.add(tokens)
                nodes += _to_bytes(tokens)
            added |= _rounded(weights[weight], _LARGEST_WEIGHT, axis=0)
            nodes += _product(tokens, weight, node.output[0])
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    for at in reversed(range(len(graph.initializer))):
        if graph.initializer[at].name not in used:
            del graph.initializer[at]
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in added.items())
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
