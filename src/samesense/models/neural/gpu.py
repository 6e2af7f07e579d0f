"""The joint encoder on a GPU, which wants floating-point weights and many pairs per call."""

import io
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from samesense.errors import ModelError
from samesense.models.neural.layout import PADDING, Inputs
from samesense.models.runtime import onnxruntime

_PROVIDER = "CUDAExecutionProvider"
# Reduced precision would make a score depend on the other pairs of its batch.
_PROVIDERS: list[Any] = [(_PROVIDER, {"use_tf32": "0"})]
# Attention takes memory by the square of a pair's tokens.
_TOKEN_PAIRS_PER_CALL = 2_000_000
_ONLY_FATAL = 4


class BatchedSession:
    def __init__(self, graph: bytes) -> None:
        if _PROVIDER not in onnxruntime.get_available_providers():
            raise _unusable("Replace the package onnxruntime with onnxruntime-gpu")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _ONLY_FATAL
        onnxruntime.set_default_logger_severity(_ONLY_FATAL)
        # This finds the CUDA libraries that pip installed, and prints about any that it doesn't.
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
        remedy = "Check the driver, and install CUDA's libraries as onnxruntime-gpu[cuda,cudnn]"
        try:
            self._session = onnxruntime.InferenceSession(
                dequantised(graph), options, providers=_PROVIDERS, enable_fallback=False
            )
        except Exception as error:  # The runtime's errors have no narrower base class.
            raise _unusable(f"It said {str(error)[-300:]!r}. {remedy}") from error
        # If a library is missing, the runtime takes the CPU and only logs it.
        if _PROVIDER not in self._session.get_providers():
            raise _unusable(remedy)

    def run(self, outputs: Sequence[str], pairs: Sequence[Inputs]) -> list[list[NDArray[Any]]]:
        """Each pair's outputs, in order. Its similarity matrix is followed by padding."""
        results: dict[int, list[NDArray[Any]]] = {}
        for rows in _of_like_length([len(pair["ids"]) for pair in pairs]):
            values = self._session.run(outputs, _padded([pairs[row] for row in rows]))
            results |= {row: [each[place] for each in values] for place, row in enumerate(rows)}
        return [results[row] for row in range(len(pairs))]


def _unusable(remedy: str) -> ModelError:
    return ModelError(f"ONNX Runtime can't use a CUDA GPU here. {remedy}, or leave the device out.")


def _of_like_length(lengths: Sequence[int]) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    while order:
        size = max(_TOKEN_PAIRS_PER_CALL // lengths[order[0]] ** 2, 1)
        yield order[:size]
        order = order[size:]


def _padded(pairs: Sequence[Inputs]) -> Inputs:
    longest, batch = max(len(pair["ids"]) for pair in pairs), {}
    for name, first in pairs[0].items():
        shape = (len(pairs), *[longest] * first.ndim)
        batch[name] = np.full(shape, PADDING if name == "relations" else 0, dtype=np.int64)
        for line, pair in zip(batch[name], pairs, strict=True):
            line[tuple(map(slice, pair[name].shape))] = pair[name]
    return batch


def dequantised(serialised: bytes) -> bytes:
    """The graph with each run of quantise, integer product, cast and scale as one plain product."""
    model = onnx.load_from_string(serialised)
    graph = model.graph
    weights = {each.name: each for each in graph.initializer}
    maker = {output: node for node in graph.node for output in node.output}
    user = {name: node for node in graph.node for name in node.input}
    for product in [node for node in graph.node if node.op_type == "MatMulInteger"]:
        scaling = user[user[product.output[0]].output[0]]
        matrix, scales = product.input[1], maker[scaling.input[1]].input[1]
        exact = numpy_helper.to_array(weights[matrix]) * numpy_helper.to_array(weights[scales])
        weights[matrix].CopyFrom(numpy_helper.from_array(exact, matrix))
        states = maker[product.input[0]].input[0]
        scaling.CopyFrom(helper.make_node("MatMul", [states, matrix], scaling.output))
    needed, nodes = {output.name for output in graph.output}, []
    for node in reversed(graph.node):
        if not needed.isdisjoint(node.output):
            needed.update(node.input)
            nodes.append(node)
    used = [each for each in graph.initializer if each.name in needed]
    plain = helper.make_graph(nodes[::-1], graph.name, graph.input, graph.output, used)
    versions = {"opset_imports": model.opset_import, "ir_version": model.ir_version}
    return bytes(helper.make_model(plain, **versions).SerializeToString())
