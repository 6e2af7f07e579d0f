"""ONNX Runtime, set up to stay offline and to be safe under threads and forks."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

# Official builds upload usage events and write a device id unless this is set before they start.
# This module is imported when a model is loaded, not with samesense.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime as onnxruntime
from numpy.typing import NDArray

from samesense.models.graph_check import check_graph


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """With one thread the session owns no pool, so it survives a fork; callers bring threads."""
    check_graph(graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # Errors are raised anyway. Logged, they would put a graph's names on the terminal raw.
    options.log_severity_level = 4
    # The runtime has a second format, which the check doesn't read.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel is slower on a CPU than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
        # A second try would be announced on stdout.
        enable_fallback=False,
    )


def arithmetic_digest(
    session: onnxruntime.InferenceSession, probe: Mapping[str, NDArray[Any]]
) -> str:
    """A hash of every bit that the graph gives for a fixed input. It belongs in a fingerprint.

    The last bit of a layer normalisation differs between versions of the runtime, and that of a
    softmax between processors. It can round one activation to another int8, and later layers
    magnify that to half a point of score. Measuring covers versions and processors yet to come,
    and leaves the fingerprint alone where they agree.
    """
    outputs = session.run(None, dict(probe))
    return hashlib.sha256(b"".join(each.tobytes() for each in outputs)).hexdigest()
