"""Turning a PyTorch module into an int8 ONNX graph."""

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import onnx
import torch

from samesense.models import runtime  # noqa: F401 (turns telemetry off first)


def traced(
    module: torch.nn.Module,
    example: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    varying_axes: Mapping[str, Sequence[str]],
) -> onnx.ModelProto:
    """`varying_axes` names the first axes of inputs and outputs, whose sizes may then vary."""
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=list(outputs),
            dynamic_axes={name: dict(enumerate(axes)) for name, axes in varying_axes.items()},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(stream.getvalue())


def quantised(model: onnx.ModelProto, keep_float: str | None = None) -> bytes:
    """Quantise every weight matrix, except in nodes whose name holds `keep_float`."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    exact = [node.name for node in model.graph.node if keep_float and keep_float in node.name]
    # The quantiser advises pre-processing, which the runtime does on loading. It does so on the
    # root logger, which would gain a handler for good if it had none.
    root, silent = logging.getLogger(), logging.NullHandler()
    root.addHandler(silent)
    logging.disable(logging.WARNING)
    try:
        with tempfile.TemporaryDirectory() as folder:
            quantize_dynamic(
                model,
                path := Path(folder, "int8.onnx"),
                op_types_to_quantize=["MatMul"],
                nodes_to_exclude=exact,
                per_channel=True,
                # Seven-bit weights, since eight-bit products saturate on AVX2 without VNNI.
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
        root.removeHandler(silent)
