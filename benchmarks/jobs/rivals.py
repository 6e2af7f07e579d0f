"""The encoder that the jobs' peers use."""

from functools import cache
from typing import Any

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def minilm() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu")
