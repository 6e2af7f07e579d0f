"""Running the joint encoder."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import call
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from samesense.errors import ModelError
from samesense.extras import require_extra
from samesense.models.compute import Compute
from samesense.models.inference import KIND as JUDGE
from samesense.models.inference.model import SmallJudge
from samesense.models.inputs import Pair
from samesense.models.logistic import chance_of
from samesense.models.neural import KIND as KIND
from samesense.models.neural.layout import ALIGNMENT_SIGNALS, JUDGEMENTS, lay_out
from samesense.models.neural.negations import rescored, turns_on_negation
from samesense.models.neural.second_opinion import SHARE, SecondOpinion
from samesense.models.protocols import TOP_SCORE, ModelInfo, Reading
from samesense.models.runtime import arithmetic_digest, open_session
from samesense.models.saved import SavedModel
from samesense.models.word_pieces import BertTokenizer, Tokens

if TYPE_CHECKING:
    from samesense.models.neural.gpu import BatchedSession

GRAPH_FILE = "encoder.onnx"
TOKENIZER_FILE = "tokenizer.json"
OUTPUTS = ("score", "judgements", "signals", "similarity")

_GPU_BATCH_PAIRS = 2048
# Long enough to fill a processor's widest vectors: 8 tokens a text didn't tell AVX2 from AVX-512.
_PROBE = (
    "The baker bought nine red baskets at the market, and the nurse never bought four lamps.",
    "At the harbour, a pilot purchased green blankets, chairs and kettles for the school.",
)
# A pair's reading, and the signals that `features` shows.
_Outcome = tuple[Reading, dict[str, float]]


class JointEncoder:
    """On a CPU, runs one pair per call and one call per core.

    Activations are rounded to int8 with a scale taken from the call's own input, so pairs that
    shared a call would change each other's scores. A single pair also needs no padding.
    """

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        self._compute = compute
        self._session = open_session(saved.files[GRAPH_FILE])
        self._tokenizer = BertTokenizer(saved.files[TOKENIZER_FILE])
        self._unknown = self._tokenizer.unknown
        a, b = map(self._tokenizer.encode, _PROBE)
        probe = lay_out(a.ids, b.ids, self._unknown)
        arithmetic = arithmetic_digest(self._session, {name: x[None] for name, x in probe.items()})
        self.info = ModelInfo(str(saved.base_model), revision=arithmetic)
        self._second = SecondOpinion(saved) if SHARE in saved.settings else None
        self._judge = SmallJudge(saved, compute) if saved.find_part(JUDGE) else None
        self._gpu: BatchedSession | None = None
        if compute.device == "cuda":
            require_extra("gpu", "Running on a GPU")
            from samesense.models.neural import gpu

            self._gpu = gpu.BatchedSession(saved.files[GRAPH_FILE])
            # Without the rounding to int8, scores move a little.
            revision = f"{compute.device} {arithmetic}"
            self.info = replace(self.info, revision=revision, batch_pairs=_GPU_BATCH_PAIRS)

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [reading.score for reading, _ in self._run(pairs)]

    def align(self, pairs: Sequence[Pair]) -> list[Reading]:
        return [reading for reading, _ in self._run(pairs)]

    def align_later(self, pairs: Sequence[Pair]) -> list[Callable[[], Reading]]:
        return [partial(_reading, outcome) for outcome in self._deferred(pairs)]

    def entail(self, pairs: Sequence[Pair]) -> list[Mapping[str, float]]:
        return [reading.judgements for reading in self.align(pairs)]

    def features(self, a: str, b: str) -> dict[str, float]:
        ((reading, signals),) = self._run([(a, b)])
        return {**signals, **reading.judgements}

    def _run(self, pairs: Sequence[Pair]) -> list[_Outcome]:
        # Each thread tokenises its own pair while the others' are in the encoder.
        return self._compute.map(call, self._deferred(pairs))

    def _deferred(self, pairs: Sequence[Pair]) -> list[Callable[[], _Outcome]]:
        """What is quicker in a batch is done now, and the rest of each pair when it is called."""
        # The network is symmetric, but rounding isn't: a fixed order makes the scores equal.
        ordered = [(min(pair), max(pair)) for pair in pairs]
        encoded = self._on_gpu(self._gpu, ordered) if self._gpu else None
        others = self._second.scores(ordered) if self._second else []

        def finish(row: int) -> _Outcome:
            pair = ordered[row]
            reading, signals = encoded[row] if encoded else self._on_cpu(pair)
            if self._second:
                reading, signals = _mixed(self._second, (reading, signals), others[row])
            if self._judge and not signals["unread_share"] and turns_on_negation(*pair):
                (found,) = self._judge.judge([pair])
                reading = replace(reading, score=rescored(*pair, reading.score, found))
            return _mirrored(reading, signals) if pairs[row][0] != pair[0] else (reading, signals)

        return [partial(finish, row) for row in range(len(pairs))]

    def _on_cpu(self, pair: Pair) -> _Outcome:
        tokens_a, tokens_b = map(self._tokenizer.encode, pair)
        inputs = lay_out(tokens_a.ids, tokens_b.ids, self._unknown)
        try:
            outputs = self._session.run(OUTPUTS, {name: x[None] for name, x in inputs.items()})
        except Exception as error:  # The runtime's errors have no narrower base class.
            raise ModelError(f"The model's encoder failed: {str(error)[:300]!r}") from error
        return self._outcome(pair, tokens_a, tokens_b, [each[0] for each in outputs])

    def _on_gpu(self, gpu: "BatchedSession", pairs: Sequence[Pair]) -> list[_Outcome]:
        tokens = [(self._tokenizer.encode(a), self._tokenizer.encode(b)) for a, b in pairs]
        outputs = gpu.run(OUTPUTS, [lay_out(a.ids, b.ids, self._unknown) for a, b in tokens])
        return [self._outcome(p, *t, o) for p, t, o in zip(pairs, tokens, outputs, strict=True)]

    def _outcome(
        self, pair: Pair, tokens_a: Tokens, tokens_b: Tokens, outputs: Sequence[NDArray[Any]]
    ) -> _Outcome:
        (a, b), (score, logits, signals, similarity) = pair, outputs
        size_a, size_b = len(tokens_a), len(tokens_b)
        unread = self._unread_share(a, tokens_a, b, tokens_b)
        clipped = min(max(float(score), 0.0), TOP_SCORE)
        reading = Reading(
            score=TOP_SCORE if a == b else clipped * (1 - unread),
            a_tokens=tokens_a.offsets[1:-1],
            b_tokens=tokens_b.offsets[1:-1],
            similarity=similarity[1 : size_a - 1, size_a + 1 : size_a + size_b - 1],
            judgements=dict(zip(JUDGEMENTS, chance_of(logits).tolist(), strict=True)),
        )
        named = dict(zip(ALIGNMENT_SIGNALS, signals.tolist(), strict=True))
        return reading, {**named, "unread_share": unread}

    def _unread_share(self, a: str, tokens_a: Tokens, b: str, tokens_b: Tokens) -> float:
        """The share of tokens that are unknown and stand in one text only.

        All unknown tokens look alike to the network, which would call 👍 and 👎 the same.
        """
        if min(len(tokens_a), len(tokens_b)) == 2:
            return 1.0  # Nothing but the frame, as when a text is one stray accent.
        if self._unknown not in tokens_a.ids + tokens_b.ids:
            return 0.0
        unmatched = sum(
            token == self._unknown and text[start:end] not in other
            for text, tokens, other in ((a, tokens_a, b), (b, tokens_b, a))
            for token, (start, end) in zip(tokens.ids, tokens.offsets, strict=True)
        )
        return float(unmatched / (len(tokens_a) + len(tokens_b) - 4))


def _reading(outcome: Callable[[], _Outcome]) -> Reading:
    return outcome()[0]


def _mixed(second: SecondOpinion, outcome: _Outcome, other: float) -> _Outcome:
    reading, signals = outcome
    # What the encoder couldn't read counts against the pair in both scores.
    readable = other * (1 - signals["unread_share"])
    score = second.mixed(reading.score, readable, reading.judgements)
    named = {**signals, "encoder_score": reading.score, "word_vector_score": other}
    return replace(reading, score=score), named


def _mirrored(reading: Reading, signals: dict[str, float]) -> _Outcome:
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
