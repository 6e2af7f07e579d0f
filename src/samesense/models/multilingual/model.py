"""Running the multilingual model."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
import torch

from samesense.errors import ModelError
from samesense.models.compute import Compute
from samesense.models.inputs import Pair
from samesense.models.locks import fork_safe_lock
from samesense.models.logistic import chance_of
from samesense.models.multilingual import LANGUAGES
from samesense.models.multilingual.features import (
    Features,
    directions_of,
    features_of,
    side_of,
    tokens_within,
)
from samesense.models.multilingual.glossary import NAME, Glossary, unit
from samesense.models.multilingual.head import Head, Metric
from samesense.models.multilingual.networks import Array, Encoded, Encoder, InferenceModel
from samesense.models.protocols import TOP_SCORE, Gloss, Inference, ModelInfo, Reading
from samesense.models.published import MDEBERTA, MINILM, PUBLISHED, folder_of
from samesense.models.saved import SavedModel
from samesense.models.torch_threads import torch_threads
from samesense.text.normalise import normalise
from samesense.text.sentences import sentence_spans

NETWORKS = (MINILM, MDEBERTA)
HEAD_FILE, METRIC_FILE, EQUIVALENCE_FILE = "head.npz", "metric.npz", "equivalence.npz"

# For texts with no token in common. It falls as they share more: the metric is blind to swaps.
_METRIC_SHARE = 0.6
# Jobs compare one text with many, so this many tokens' states are kept: about 200 MB.
_KEPT_TOKENS = 50_000
_TEXTS_AT_ONCE = 512
_PAIRS_AT_ONCE = 32
_UNKNOWN_TOKEN = 3
# Of the inference model's logits. The one between them is for "neutral".
_ENTAILMENT, _CONTRADICTION, LOGITS = 0, 2, 3


class Multilingual:
    """Each text is encoded alone, and the head scores how their tokens align.

    The inference model is eight times as slow, so it only judges, and is loaded when it must.
    """

    def __init__(self, saved: SavedModel, compute: Compute) -> None:
        on_gpu = compute.device == "cuda"
        if on_gpu and not torch.cuda.is_available():
            raise ModelError(
                "PyTorch can't use a CUDA GPU here. Install its CUDA build and check the driver, "
                "or leave the device out."
            )
        self._compute, self._device = compute, "cuda" if on_gpu else "cpu"
        self._head = Head(**saved.settings["head"]).requires_grad_(False)
        self._glossary = Glossary(saved)
        with torch_threads(1):
            self._metric = Metric(self._glossary.width).requires_grad_(False)
            for network, file in ((self._head, HEAD_FILE), (self._metric, METRIC_FILE)):
                weights = saved.arrays(file)
                network.load_state_dict({name: torch.tensor(weights[name]) for name in weights})
        #: A weight for each number of the inference model's states, and a bias.
        self._equivalence = saved.arrays(EQUIVALENCE_FILE)["weights"]
        self._encoder = Encoder(folder_of(MINILM), compute, self._device)
        self._inference: InferenceModel | None = None
        self._kept: OrderedDict[str, Encoded] = OrderedDict()
        self._kept_tokens = 0
        self._lock, self._loading = fork_safe_lock(), fork_safe_lock()
        revision = " ".join([self._device, *(PUBLISHED[name][0] for name in NETWORKS)])
        self.info = ModelInfo(", ".join(NETWORKS), LANGUAGES, revision=revision)

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [reading.score for reading in self.align(pairs)]

    def align(self, pairs: Sequence[Pair]) -> list[Reading]:
        readings: dict[Pair, Reading] = {}
        # A fixed order makes a pair's score equal to its mirror's, to the last bit.
        wanted = sorted({(min(pair), max(pair)) for pair in pairs})
        for start in range(0, len(wanted), _TEXTS_AT_ONCE // 2):
            readings |= self._read(wanted[start : start + _TEXTS_AT_ONCE // 2])
        return [readings[a, b] if a <= b else _mirrored(readings[b, a]) for a, b in pairs]

    def features(self, a: str, b: str) -> dict[str, float]:
        (reading,), (vector_a, vector_b) = self.align([(a, b)]), self.embed([a, b])
        return {
            "cosine": float(vector_a @ vector_b),
            "a_matched": float(reading.similarity.max(1, initial=0).sum())
            / max(len(reading.a_tokens), 1),
            "b_matched": float(reading.similarity.max(0, initial=0).sum())
            / max(len(reading.b_tokens), 1),
            "head_score": reading.score,
        }

    def embed(self, texts: Iterable[str]) -> Array:
        """A text that is longer than a sentence may be gets the mean of its sentences'."""
        pieces = [self._pieces(normalise(text)) for text in texts]
        flat = [piece for own in pieces for piece in own]
        vectors = np.zeros((len(flat), self._glossary.width), dtype=np.float32)
        for start in range(0, len(flat), _TEXTS_AT_ONCE):
            part = flat[start : start + _TEXTS_AT_ONCE]
            encoded = self._encoded(part)
            vectors[start : start + len(part)] = [encoded[text].vector for text in part]
        ends = np.cumsum([0, *map(len, pieces)])
        sums = np.array([vectors[start:end].sum(0) for start, end in pairwise(ends)])
        return unit(sums.reshape(len(pieces), vectors.shape[1]))

    def gloss(self, words: Sequence[tuple[str, int, int]]) -> list[Gloss]:
        encoded = self._encoded([text for text, _, _ in words])
        directions = {text: directions_of(each) for text, each in encoded.items()}
        roles = [
            self._glossary.in_context(directions[text][:, tokens]) if tokens else ""
            for text, start, end in words
            for tokens in [tokens_within(encoded[text], start, end)]
        ]
        written = [text[start:end] for text, start, end in words]
        full = list({w: None for w, role in zip(written, roles, strict=True) if role in ("", NAME)})
        vectors = dict(zip(full, self.embed(full), strict=True))
        glosses = []
        for word, role in zip(written, roles, strict=True):
            if role not in ("", NAME):
                glosses.append(Gloss(small_word=role))
            elif found := self._glossary.alone(vectors[word]):
                glosses.append(Gloss("", role == NAME, vectors[word], *found))
            else:
                glosses.append(Gloss(is_name=role == NAME))
        return glosses

    def judge(self, pairs: Sequence[Pair]) -> list[Inference]:
        return [self._inference_of(outputs) for outputs in self.infer(pairs)]

    def infer(self, pairs: Sequence[Pair]) -> list[Array]:
        """The inference model's own outputs."""
        if not pairs:
            return []
        with self._loading:
            if self._inference is None:
                self._inference = InferenceModel(folder_of(MDEBERTA), self._compute, self._device)
        return self._inference.read(pairs)

    def _inference_of(self, outputs: Array) -> Inference:
        odds = np.exp(outputs[:LOGITS] - outputs[:LOGITS].max(), dtype=np.float64)
        chances = (odds / odds.sum()).tolist()
        same = outputs[LOGITS:] @ self._equivalence[:-1] + self._equivalence[-1]
        return Inference(chances[_ENTAILMENT], chances[_CONTRADICTION], chance_of(float(same)))

    def _pieces(self, text: str) -> list[str]:
        if len(text) <= self.info.max_characters:
            return [text] if text else []
        return [text[start:end] for start, end in sentence_spans(text)]

    def _encoded(self, texts: Sequence[str]) -> dict[str, Encoded]:
        with self._lock:
            found = {text: self._kept[text] for text in texts if text in self._kept}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        found.update(zip(new, self._encoder.encode(new), strict=True))
        with self._lock:
            for text, encoded in found.items():
                self._kept_tokens += (text not in self._kept) * (len(encoded.ids) + 1)
                self._kept[text] = encoded
                self._kept.move_to_end(text)
            while self._kept_tokens > _KEPT_TOKENS:
                self._kept_tokens -= len(self._kept.popitem(last=False)[1].ids) + 1
        return found

    def _read(self, pairs: Sequence[Pair]) -> dict[Pair, Reading]:
        encoded = self._encoded([text for pair in pairs for text in pair])

        def read(part: Sequence[Pair]) -> list[Reading]:
            sides = {text: side_of(text, encoded[text], self._glossary) for text in {*chain(*part)}}
            features: list[Features] = [features_of(sides[a], sides[b]) for a, b in part]
            vectors = torch.tensor(np.array([[encoded[t].vector for t in pair] for pair in part]))
            shares = torch.tensor([_METRIC_SHARE * (1 - each.copied) for each in features])
            mixed = self._head(features).mean(0).lerp(self._metric(vectors), shares)
            scores = mixed.clip(0, TOP_SCORE).tolist()
            return [
                Reading(
                    TOP_SCORE if a == b else score * _read_share(a, encoded[a], b, encoded[b]),
                    encoded[a].offsets,
                    encoded[b].offsets,
                    each.similarity,
                )
                for (a, b), score, each in zip(part, scores, features, strict=True)
            ]

        # A text may have no tokens, as when the tokenizer drops its one character.
        full = [pair for pair in pairs if all(len(encoded[text].ids) for text in pair)]
        full.sort(key=lambda pair: max(len(encoded[text].ids) for text in pair))
        parts = [full[at : at + _PAIRS_AT_ONCE] for at in range(0, len(full), _PAIRS_AT_ONCE)]
        with torch_threads(1):
            readings = [each for part in self._compute.map(read, parts) for each in part]
        empty = Reading(0.0, [], [], np.zeros((0, 0), dtype=np.float32))
        return dict.fromkeys(pairs, empty) | dict(zip(full, readings, strict=True))


def _read_share(a: str, encoded_a: Encoded, b: str, encoded_b: Encoded) -> float:
    """All unknown tokens look alike to the encoder, so those that one text alone has count."""
    unread = sum(
        text[slice(*encoded.offsets[place])] not in other
        for text, encoded, other in ((a, encoded_a, b), (b, encoded_b, a))
        for place in np.flatnonzero(encoded.ids == _UNKNOWN_TOKEN)
    )
    return 1 - unread / (len(encoded_a.ids) + len(encoded_b.ids))


def _mirrored(reading: Reading) -> Reading:
    return Reading(reading.score, reading.b_tokens, reading.a_tokens, reading.similarity.T)
