"""The tools that samesense is measured against, used as their own documentation shows."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MPNET = "sentence-transformers/all-mpnet-base-v2"

Scorer = Callable[[Sequence[tuple[str, str]]], np.ndarray]


@cache
def encoder(name: str = MINILM) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu")


def sentence_transformer(name: str = MINILM) -> Scorer:
    """Cosine × 5. All texts go in one call, so that the library can batch them by length."""
    model = encoder(name)

    def score(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        texts = [text for pair in pairs for text in pair]
        return _cosines(model.encode(texts, normalize_embeddings=True))

    return score


def fastembed() -> Scorer:
    """The same encoder as MINILM, from its published ONNX export."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = "Xenova/all-MiniLM-L6-v2"
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=name), dim=384
    )
    model = TextEmbedding(name)

    def score(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        texts = [text for pair in pairs for text in pair]
        # It doesn't batch by length itself, and padding would cost it most of its speed.
        order = np.argsort([len(text) for text in texts])
        ordered = np.array(list(model.embed([texts[row] for row in order], batch_size=32)))
        return _cosines(ordered[np.argsort(order)])

    return score


def cross_encoder() -> Scorer:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder("cross-encoder/stsb-roberta-base", device="cpu")
    return lambda pairs: 5 * model.predict(list(pairs))


def _cosines(vectors: np.ndarray) -> np.ndarray:
    return 5 * (vectors[0::2] * vectors[1::2]).sum(axis=1).clip(0, 1)
