"""Running the joint encoder."""

from collections.abc import Mapping, Sequence

import numpy as np
from tokenizers import Encoding, Tokenizer

from samesense.errors import ModelError
from samesense.models.base import Model
from samesense.models.inputs import Pair
from samesense.models.long_texts import TOP_SCORE
from samesense.models.neural.layout import ALIGNMENT_SIGNALS, JUDGEMENTS, lay_out
from samesense.models.neural.runtime import open_session
from samesense.models.reading import Reading
from samesense.models.saved import SavedModel

KIND = "joint-encoder"
GRAPH_FILE = "encoder.onnx"
TOKENIZER_FILE = "tokenizer.json"
OUTPUTS = ("score", "judgements", "signals", "similarity")


class JointEncoder(Model):
    """Runs one pair per call, one call per core.

    Activations are rounded to int8 with a scale taken from the call's own input, so pairs that
    shared a call would change each other's scores. A single pair also needs no padding.
    """

    def __init__(self, saved: SavedModel, name: str) -> None:
        super().__init__(saved, name)
        graph, vocabulary = saved.files[GRAPH_FILE], saved.files[TOKENIZER_FILE]
        try:
            self._session = open_session(graph)
            self._tokenizer = Tokenizer.from_buffer(vocabulary)
        except Exception as error:  # Neither library has a narrower base class.
            raise ModelError(f"The model {name} can't be opened: {error}") from error
        # A text that holds "[SEP]" means those five characters.
        self._tokenizer.encode_special_tokens = True
        self._unknown = self._tokenizer.token_to_id("[UNK]")

    def _score_sentences(self, pairs: Sequence[Pair]) -> list[float]:
        return self._compute.map(lambda pair: self._run(*pair)[0].score, pairs)

    def _read(self, pairs: Sequence[Pair]) -> list[Reading]:
        return self._compute.map(lambda pair: self._run(*pair)[0], pairs)

    def _features(self, a: str, b: str) -> dict[str, float]:
        reading, signals = self._run(a, b)
        return {**signals, **reading.judgements}

    def _run(self, a: str, b: str) -> tuple[Reading, dict[str, float]]:
        # The network is symmetric, but rounding isn't: a fixed order makes the scores equal.
        if a > b:
            return _mirrored(*self._run(b, a))
        tokens_a, tokens_b = self._tokenizer.encode(a), self._tokenizer.encode(b)
        inputs = lay_out(tokens_a.ids, tokens_b.ids, self._unknown)
        score, logits, signals, similarity = self._session.run(
            OUTPUTS, {name: value[None] for name, value in inputs.items()}
        )
        unread = self._unread_share(a, tokens_a, b, tokens_b)
        clipped = min(max(float(score[0]), 0.0), TOP_SCORE)
        chances = (1 + np.tanh(logits[0] / 2)) / 2  # The logistic function, without overflow.
        reading = Reading(
            score=TOP_SCORE if a == b else clipped * (1 - unread),
            a_tokens=tokens_a.offsets[1:-1],
            b_tokens=tokens_b.offsets[1:-1],
            similarity=similarity[0, 1 : len(tokens_a) - 1, len(tokens_a) + 1 : -1],
            judgements=dict(zip(JUDGEMENTS, chances.tolist(), strict=True)),
        )
        named = dict(zip(ALIGNMENT_SIGNALS, signals[0].tolist(), strict=True))
        return reading, {**named, "unread_share": unread}

    def _unread_share(self, a: str, tokens_a: Encoding, b: str, tokens_b: Encoding) -> float:
        """The share of tokens that are unknown and stand in one text only.

        All unknown tokens look alike to the network, which would call 👍 and 👎 the same.
        """
        if min(len(tokens_a), len(tokens_b)) == 2:
            return 1.0  # Nothing but the frame, as when a text is one stray accent.
        unmatched = sum(
            token == self._unknown and text[start:end] not in other
            for text, tokens, other in ((a, tokens_a, b), (b, tokens_b, a))
            for token, (start, end) in zip(tokens.ids, tokens.offsets, strict=True)
        )
        return float(unmatched / (len(tokens_a) + len(tokens_b) - 4))


def _mirrored(reading: Reading, signals: dict[str, float]) -> tuple[Reading, dict[str, float]]:
    def swapped(values: Mapping[str, float]) -> dict[str, float]:
        other = {"a": "b", "b": "a"}
        return {name: values["_".join(other.get(w, w) for w in name.split("_"))] for name in values}

    return Reading(
        score=reading.score,
        a_tokens=reading.b_tokens,
        b_tokens=reading.a_tokens,
        similarity=reading.similarity.T,
        judgements=swapped(reading.judgements),
    ), swapped(signals)
