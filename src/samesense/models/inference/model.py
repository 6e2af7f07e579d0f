"""Running the judge."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from samesense.errors import ModelError
from samesense.models.compute import Compute
from samesense.models.inference import KIND
from samesense.models.inputs import Pair
from samesense.models.protocols import Inference
from samesense.models.registry import PARTS
from samesense.models.saved import SavedModel

GRAPH_FILE, PIECES_FILE = "judge.onnx", "pieces.tsv"
#: The ids of the first four pieces.
PADDING, START, SEPARATOR, UNKNOWN = range(4)


class PairTokenizer:
    """SentencePiece's unigram model, from lines of `piece TAB log-probability`."""

    def __init__(self, pieces: bytes) -> None:
        rows = (line.split("\t") for line in pieces.decode().split("\n") if line)
        self._tokenizer = Tokenizer(models.Unigram([(p, float(x)) for p, x in rows], UNKNOWN))
        self._tokenizer.normalizer = normalizers.NFKC()
        self._tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )

    def encode(self, pair: Pair) -> list[int]:
        first, second = (self._tokenizer.encode(text).ids for text in pair)
        return [START, *first, SEPARATOR, *second, SEPARATOR]


class SmallJudge:
    """One pair per call, for the reason that `JointEncoder` gives. It opens on first use."""

    def __init__(self, within: SavedModel | None, compute: Compute) -> None:
        """The judge that a model includes, or else the one that ships."""
        self._saved, self._compute = within and within.find_part(KIND), compute

    @cached_property
    def _opened(self) -> tuple[Any, PairTokenizer]:
        saved = self._saved or _shipped()
        return _opened(saved.files[GRAPH_FILE], saved.files[PIECES_FILE])

    def judge(self, pairs: Sequence[Pair]) -> list[Inference]:
        if not pairs:
            return []
        try:
            session, tokenizer = self._opened

            def run(pair: Pair) -> Inference:
                ids = np.array([tokenizer.encode(pair)], dtype=np.int64)
                return Inference(*session.run(None, {"ids": ids})[0][0].tolist())

            return self._compute.map(run, pairs)
        except Exception as error:  # The runtime's errors have no narrower base class.
            raise ModelError(f"The model's judge failed: {str(error)[:300]!r}") from error


@cache
def _shipped() -> SavedModel:
    return SavedModel.read(PARTS[KIND], shipped=True)


# A model's score, its verdict and the models trained from it all ask one judge.
@lru_cache(maxsize=1)
def _opened(graph: bytes, pieces: bytes) -> tuple[Any, PairTokenizer]:
    # Imported here, since most who load `fast` never need the runtime.
    from samesense.models.runtime import open_session

    return open_session(graph), PairTokenizer(pieces)
