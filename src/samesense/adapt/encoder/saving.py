"""From a network to a saved model's int8 ONNX graph, and back for further training."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from tokenizers import Tokenizer
from torch import Tensor

from samesense.adapt.encoder.batches import Batches
from samesense.adapt.encoder.network import JointNetwork
from samesense.adapt.encoder.onnx_export import quantised, traced
from samesense.models.neural.model import GRAPH_FILE, KIND, OUTPUTS, TOKENIZER_FILE
from samesense.models.saved import SavedModel


def exported(network: JointNetwork, tokenizer: Tokenizer) -> SavedModel:
    """A model with no record of its training and no verdict of its own; the caller adds them."""
    files = {
        GRAPH_FILE: quantised(_named_graph(network, tokenizer), keep_float="/head/"),
        TOKENIZER_FILE: tokenizer.to_str().encode(),
    }
    return SavedModel(kind=KIND, files=files)


def network_of(saved: SavedModel) -> tuple[JointNetwork, Tokenizer]:
    """The network that was exported, to within the rounding of its weights."""
    graph = onnx.load_from_string(saved.files[GRAPH_FILE]).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    # The exporter keeps one copy of equal tensors.
    copies = (node for node in graph.node if node.op_type == "Identity")
    stored |= {node.output[0]: stored[node.input[0]] for node in copies if node.input[0] in stored}
    state: dict[str, Tensor] = {}
    for name, value in stored.items():
        weight, transposed, part = name.partition(".T")
        if not transposed:
            state[name] = value
        elif part in ("", "_quantized"):
            state[weight] = (value * stored[f"{weight}.T_scale"] if part else value).T
    tokenizer = Tokenizer.from_buffer(saved.files[TOKENIZER_FILE])
    tokenizer.encode_special_tokens = True
    return JointNetwork(state).eval(), tokenizer


def _named_graph(network: JointNetwork, tokenizer: Tokenizer) -> onnx.ModelProto:
    example = Batches(tokenizer, [("One text.", "Another one.")], torch.device("cpu"))[np.arange(1)]
    shapes = {name: ["pairs", *["tokens"] * (value.ndim - 1)] for name, value in example.items()}
    shapes |= {name: ["pairs"] for name in OUTPUTS} | {"similarity": shapes["relations"]}
    model = traced(network, example, OUTPUTS, shapes)
    _name_weights(model.graph, network)
    return model


def _name_weights(graph: onnx.GraphProto, network: JointNetwork) -> None:
    """The exporter transposes each matrix and forgets its name, which `network_of` needs."""
    matrices = {name: value for name, value in network.state_dict().items() if value.ndim == 2}
    name_of = {value.T.numpy().tobytes(): f"{name}.T" for name, value in matrices.items()}
    renamed = {}
    for each in graph.initializer:
        if each.name.startswith("onnx::MatMul"):
            renamed[each.name] = each.name = name_of[numpy_helper.to_array(each).tobytes()]
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
