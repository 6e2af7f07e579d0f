"""The tools that samesense is measured against, used as their own documentation shows."""

from collections.abc import Callable, Sequence

import numpy as np

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

Scorer = Callable[[Sequence[tuple[str, str]]], np.ndarray]


def sentence_transformer(name: str = MINILM) -> Scorer:
    """Cosine × 5. All texts go in one call, so that the library can batch them by length."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")

    def score(pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        vectors = model.encode([text for pair in pairs for text in pair], normalize_embeddings=True)
        return 5 * (vectors[0::2] * vectors[1::2]).sum(axis=1).clip(0, 1)

    return score
