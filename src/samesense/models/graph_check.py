"""Refusing an ONNX graph that could do more than arithmetic on its own bytes.

ONNX Runtime reads any file under the working folder that a tensor names, and has no switch against
it. Importing `onnx` takes longer than all the rest of a cold start, so `protobuf` reads the graph,
by the part of ONNX's schema that `graph_check.txtpb` allows.
"""

from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, text_format
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

SCHEMA = text_format.Parse(
    Path(__file__).with_suffix(".txtpb").read_bytes(), descriptor_pb2.FileDescriptorProto()
)
_MODEL: Any = message_factory.GetMessages([SCHEMA])["ModelProto"]


def check_graph(graph: bytes) -> None:
    """Raise ValueError unless the graph is self-contained and has only standard operators."""
    try:
        model = _MODEL.FromString(graph)
    except DecodeError as error:
        raise ValueError("the graph isn't an ONNX file") from error
    nodes = model.graph.node
    attributes = [each for node in nodes for each in node.attribute]
    tensors = [*model.graph.initializer, *(each.t for each in attributes)]
    if (
        any(UnknownFieldSet(each) for each in (model, model.graph, *nodes, *attributes, *tensors))
        or any(node.domain for node in nodes)
        or any(tensor.data_location for tensor in tensors)
    ):
        raise ValueError("the graph has outside data, a custom operator or an inner graph")
