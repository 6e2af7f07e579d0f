"""A model's readings of many pairs, kept on disk so that refitting takes seconds."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from samesense import progress
from samesense.atomic import atomic_file
from samesense.compare.comparer import readings_of
from samesense.model import Model
from samesense.models.inputs import Pair
from samesense.models.protocols import Reading
from samesense.resources.locations import home

_BATCH_PAIRS = 128


def cached_readings(model: Model, pairs: Sequence[Pair]) -> list[Reading]:
    """The cache is named by the model's fingerprint, so pass the model without its verdict."""
    path = home() / "readings" / f"{model.fingerprint}.json"
    stored = json.loads(path.read_bytes()) if path.is_file() else {}
    keys = [hashlib.sha256(json.dumps(pair).encode()).hexdigest()[:20] for pair in pairs]
    wanted = [(key, pair) for key, pair in zip(keys, pairs, strict=True) if key not in stored]
    for batch in map(dict, progress.in_batches("Reading pairs", wanted, _BATCH_PAIRS, "pairs")):
        for key, reading in zip(
            batch, readings_of(model.scorer, list(batch.values())), strict=True
        ):
            rounded = reading.similarity.astype(float).round(4).tolist()
            stored[key] = asdict(reading) | {"similarity": rounded}
    if wanted:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(path) as stream:
            stream.write(json.dumps(stored).encode())
    return [
        Reading(**stored[key] | {"similarity": np.array(stored[key]["similarity"], np.float32)})
        for key in keys
    ]
