"""Narrowing the feed-forward layers, which do two thirds of the encoder's arithmetic."""

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor, nn

from samesense.adapt.encoder.network import JointNetwork, Layer
from samesense.models.neural.layout import PADDING

_DROPPED_AT_ONCE = 32
_RIDGE = 1e-3


@torch.no_grad()
def prune(network: JointNetwork, samples: Iterable[Mapping[str, Tensor]], width: int) -> None:
    """Keep `width` neurons in each layer, refitted to stand in for the rest on `samples`."""
    layers = [module for module in network.modules() if isinstance(module, Layer)]
    products: dict[nn.Module, Tensor] = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        # A constant last column lets the bias be refitted with the weights.
        active = nn.functional.pad(inputs[0][sample["relations"][:, 0] != PADDING], (0, 1), value=1)
        products[module] = products.get(module, 0) + (active.T @ active).double()

    hooks = [layer.contract.register_forward_pre_hook(record) for layer in layers]
    for sample in samples:
        network.eval()(**sample)
    for hook in hooks:
        hook.remove()
    for layer in layers:
        _narrow(layer, products[layer.contract], width)


def _narrow(layer: Layer, products: Tensor, width: int) -> None:
    products.diagonal().add_(_RIDGE * products.diagonal().median())
    targets = products @ torch.cat([layer.contract.weight.T, layer.contract.bias[None]]).double()
    kept = torch.arange(len(products), device=products.device)
    while True:
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(products[kept][:, kept]))
        refitted = inverse @ targets[kept]
        if (surplus := len(kept) - 1 - width) <= 0:
            break
        # The squared error that losing each neuron would add, once the others have made up for it.
        costs = (refitted.square().sum(1) / inverse.diagonal())[:-1]
        staying = costs.argsort()[min(surplus, _DROPPED_AT_ONCE) :].sort().values
        kept = torch.cat([kept[staying], kept[-1:]])
    trained = layer.expand.weight.requires_grad
    layer.expand = _linear(layer.expand.weight[kept[:-1]], layer.expand.bias[kept[:-1]])
    layer.contract = _linear(refitted[:-1].T, refitted[-1])
    layer.requires_grad_(trained)


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0], device=weight.device)
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
