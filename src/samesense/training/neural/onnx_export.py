"""Turning a PyTorch module into an int8 ONNX graph."""

import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch

from samesense.models.neural import runtime  # noqa: F401 (turns telemetry off first)


def export_int8(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    dynamic_axes: Mapping[str, Mapping[int, str]],
    *,
    keep_float: str = "/head/",
) -> bytes:
    """Quantise every weight matrix, except in nodes whose name holds `keep_float`."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, small = Path(folder, "fp32.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            exact,
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes=dynamic_axes,
            opset_version=17,
            dynamo=False,
        )
        graph = onnx.load(exact)
        # The quantiser advises pre-processing on the root logger; the runtime does it on loading.
        logging.disable(logging.WARNING)
        try:
            quantize_dynamic(
                graph,
                small,
                op_types_to_quantize=["MatMul"],
                nodes_to_exclude=[n.name for n in graph.graph.node if keep_float in n.name],
                per_channel=True,
                # Seven-bit weights, since eight-bit products saturate on AVX2 without VNNI.
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        finally:
            logging.disable(logging.NOTSET)
        return small.read_bytes()
