"""Fit the multilingual model's glossary, head and verdict, and save it in a folder."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from torch.nn import Module

from recipes.multilingual.examples import training
from recipes.multilingual.glossary import glossary_files
from recipes.multilingual.head import MEMBERS, WIDTH, features_for, trained_head, trained_metric
from recipes.multilingual.verdict import fitted_verdict
from samesense.models.compute import Compute
from samesense.models.multilingual import KIND
from samesense.models.multilingual.glossary import Glossary
from samesense.models.multilingual.model import HEAD_FILE, METRIC_FILE, NETWORKS
from samesense.models.multilingual.networks import Encoder
from samesense.models.published import MINILM, folder_of
from samesense.models.saved import SavedModel, pack_arrays

_TRAINING_SETS = ("stsb-mt", "paws-x", "jglue", "tatoeba")


def scoring_model() -> SavedModel:
    """All but the verdict."""
    encoder, examples = Encoder(folder_of(MINILM), Compute(), "cpu"), training()
    saved = SavedModel(KIND, glossary_files(encoder), {}, ", ".join(NETWORKS), _TRAINING_SETS)
    features = features_for(examples, encoder, Glossary(saved))
    files = {
        HEAD_FILE: packed(trained_head(examples, features)),
        METRIC_FILE: packed(trained_metric(examples, encoder)),
    }
    shape = {"inputs": features[0].a.shape[1], "width": WIDTH, "members": MEMBERS}
    return replace(saved, files={**saved.files, **files}, settings={"head": shape})


def packed(network: Module) -> bytes:
    return pack_arrays({name: each.half().numpy() for name, each in network.state_dict().items()})


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m recipes.multilingual", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the model")
    parser.add_argument("--verdict", action="store_true", help="refit only the folder's verdict")
    arguments = parser.parse_args()
    model = SavedModel.read(arguments.folder) if arguments.verdict else scoring_model()
    fitted_verdict(model).write(arguments.folder)
