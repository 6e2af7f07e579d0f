"""Which pairs a model was trained on, kept as short hashes so that its folder holds no text.

A pair is known in either order, and whatever its case, spacing and punctuation. The hash is part
of the saved format: another way of hashing needs another file name.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from samesense.errors import ModelError
from samesense.models.inputs import Pair
from samesense.models.saved import SavedModel, pack_arrays
from samesense.text.normalise import normalise, sentence_key

TRAINED_PAIRS_FILE = "trained-pairs.npz"

# Against 150,000 stored pairs, one new pair in two billion is mistaken for a stored one.
_HASH_BYTES = 6


def trained_pairs_file(pairs: Iterable[Pair], base: SavedModel | None = None) -> dict[str, bytes]:
    """The entry for a saved model's `files` that records these pairs, and those of its base."""
    hashes = _hashes(pairs)
    if base is not None and TRAINED_PAIRS_FILE in base.files:
        hashes = np.concatenate([hashes, _stored(base)])
    gaps = np.diff(np.unique(hashes), prepend=np.uint64(0)).astype("<u8")
    # A row per byte of the gaps: the high bytes are mostly zero, so a pair takes about four.
    planes = gaps.view(np.uint8).reshape(-1, 8).T.copy()
    return {TRAINED_PAIRS_FILE: pack_arrays({"gaps": planes})}


def was_trained_on(saved: SavedModel, pairs: Iterable[Pair]) -> NDArray[np.bool_]:
    """For each pair, whether the model records it. A model without the file records none."""
    stored = _stored(saved) if TRAINED_PAIRS_FILE in saved.files else np.empty(0, np.uint64)
    return np.isin(_hashes(pairs), stored)


def text_key(text: str) -> str:
    """As `sentence_key`, but texts of nothing but symbols stay apart."""
    return sentence_key(text) or normalise(text)


def _hashes(pairs: Iterable[Pair]) -> NDArray[np.uint64]:
    keys = ("\n".join(sorted(map(text_key, pair))).encode() for pair in pairs)
    digests = (hashlib.sha256(key).digest()[:_HASH_BYTES] for key in keys)
    return np.fromiter((int.from_bytes(digest, "big") for digest in digests), np.uint64)


def _stored(saved: SavedModel) -> NDArray[np.uint64]:
    try:
        planes = saved.arrays(TRAINED_PAIRS_FILE)["gaps"]
        return np.cumsum(planes.T.copy().view("<u8").reshape(planes.shape[1]), dtype=np.uint64)
    except (LookupError, ValueError) as error:
        raise ModelError(f"The model's {TRAINED_PAIRS_FILE} is damaged: {error}.") from error
