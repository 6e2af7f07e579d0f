"""Other models' opinions of pairs that have no graded label."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from recipes.accurate import SCORE
from samesense.adapt.encoder.onnx_export import quantised, traced
from samesense.model import load
from samesense.models.inputs import Pair
from samesense.models.logistic import chance_of
from samesense.models.protocols import TOP_SCORE
from samesense.models.published import PUBLISHED, ROBERTA
from samesense.models.runtime import open_session
from samesense.progress import task

Ask = Callable[[Sequence[Pair]], Sequence[float]]

CROSS_ENCODER = "cross-encoder/stsb-roberta-base"
BI_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ALIGNER = "aligner-corrected"
_REVISIONS = {
    ROBERTA: PUBLISHED[ROBERTA][0],
    CROSS_ENCODER: "d576534b67143e2c70ee9966d7fdbf5835728d13",
    BI_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}

# Near the least-squares fit to annotators' scores in domains that none of the three trained on.
_BLEND = {CROSS_ENCODER: 0.6, ALIGNER: 0.25, BI_ENCODER: 0.9}
_ASKED_AT_ONCE, _EMBEDDED_AT_ONCE = 512, 32


@dataclass(frozen=True)
class Teachers:
    #: Every answer is appended to this file, so a rerun resumes.
    cache: Path

    def cross_encoder(self, pairs: Sequence[Pair]) -> list[float]:
        return self.ask(CROSS_ENCODER, pairs)

    def ensemble(self, pairs: Sequence[Pair]) -> list[float]:
        """Unlike models err on unlike pairs, so their blend beats the best of them."""
        shares = [weight * np.array(self.ask(name, pairs)) for name, weight in _BLEND.items()]
        return [float(score) for score in np.sum(shares, axis=0).clip(0, 5)]

    def accurate(self, pairs: Sequence[Pair], default: Ask) -> list[float]:
        """The accurate model's score, in int8, were `default` its default model."""
        large, small = np.array(self.ask(ROBERTA, pairs)), np.array(default(pairs))
        blend = SCORE["cross_encoder_score"] * large + SCORE["default_score"] * small
        return [float(score) for score in blend]

    def ask(self, name: str, pairs: Sequence[Pair]) -> list[float]:
        text = self.cache.read_text(encoding="ascii") if self.cache.exists() else ""
        # What follows the last line break was cut short.
        whole = text[: text.rfind("\n") + 1]
        known = {key: float(score) for key, score in map(str.split, whole.splitlines())}
        key = {p: hashlib.sha256(ascii((name, p)).encode()).hexdigest()[:20] for p in pairs}
        if missing := [pair for pair in key if key[pair] not in known]:
            teacher = _LOADERS[name](name)
            with (
                self.cache.open("a", encoding="ascii", newline="", buffering=1) as stream,
                task(f"Asking {name}", len(missing), "pairs") as advance,
            ):
                stream.truncate(len(whole))
                for start in range(0, len(missing), _ASKED_AT_ONCE):
                    some = missing[start : start + _ASKED_AT_ONCE]
                    for pair, answer in zip(some, teacher(some), strict=True):
                        known[key[pair]] = round(float(answer), 3)
                        stream.write(f"{key[pair]} {known[key[pair]]}\n")
                    advance(len(some))
        return [known[key[pair]] for pair in pairs]


class _Logits(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(
            name, revision=_REVISIONS[name], attn_implementation="eager"
        )

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.model(input_ids=ids).logits
        return logits


def _cross_encoder(name: str) -> Ask:
    tokenizer = AutoTokenizer.from_pretrained(name, revision=_REVISIONS[name])
    example = {"ids": tokenizer("One text.", "Another.", return_tensors="pt")["input_ids"]}
    graph = traced(_Logits(name), example, ["logits"], {"ids": ["pairs", "tokens"]})
    session = open_session(quantised(graph))

    def scores(pairs: Sequence[Pair]) -> list[float]:
        ids = [tokenizer(a, b)["input_ids"] for a, b in pairs]
        lengths, logits = np.array([len(each) for each in ids]), np.zeros(len(ids))
        # Pairs of one length need no padding, and together read the weights only once.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            logits[rows] = session.run(None, {"ids": np.array([ids[r] for r in rows])})[0][:, 0]
        return [float(score) for score in TOP_SCORE * chance_of(logits)]

    return scores


def _bi_encoder(name: str) -> Ask:
    tokenizer = AutoTokenizer.from_pretrained(name, revision=_REVISIONS[name])
    model = AutoModel.from_pretrained(name, revision=_REVISIONS[name])

    @torch.inference_mode()
    def cosines(pairs: Sequence[Pair]) -> list[float]:
        texts = sorted({text for pair in pairs for text in pair}, key=len)
        vectors: dict[str, torch.Tensor] = {}
        for start in range(0, len(texts), _EMBEDDED_AT_ONCE):
            some = texts[start : start + _EMBEDDED_AT_ONCE]
            inputs = tokenizer(some, padding=True, return_tensors="pt")
            sums = (model(**inputs)[0] * inputs["attention_mask"][..., None]).sum(1)
            vectors |= dict(zip(some, sums, strict=True))
        return [float(torch.cosine_similarity(vectors[a], vectors[b], dim=0)) for a, b in pairs]

    return cosines


def _ours(name: str) -> Ask:
    model = load(name)
    return lambda pairs: model.score_batch(pairs).tolist()


_LOADERS = {
    ROBERTA: _cross_encoder,
    CROSS_ENCODER: _cross_encoder,
    BI_ENCODER: _bi_encoder,
    ALIGNER: _ours,
}
NAMES = tuple(_LOADERS)
