"""Scores from a larger model, for pairs that have no graded label."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from samesense.models.inputs import Pair
from samesense.models.neural.runtime import open_session
from samesense.progress import task
from samesense.training.neural.onnx_export import export_int8

TEACHER = "cross-encoder/stsb-roberta-base"


def teacher_scores(pairs: Sequence[Pair], cache: Path) -> list[float]:
    """Each pair's score from 0 to 5. Scores are appended to `cache`, so a rerun resumes."""
    text = cache.read_text(encoding="ascii") if cache.exists() else ""
    # What follows the last line break was cut short.
    whole = text[: text.rfind("\n") + 1]
    known = {key: float(score) for key, score in map(str.split, whole.splitlines())}
    if missing := [pair for pair in dict.fromkeys(pairs) if _key(pair) not in known]:
        score = _load_teacher()
        with (
            cache.open("a", encoding="ascii", newline="", buffering=1) as stream,
            task("Teacher", len(missing), "pairs") as advance,
        ):
            stream.truncate(len(whole))
            for pair in missing:
                known[_key(pair)] = round(score(pair), 3)
                stream.write(f"{_key(pair)} {known[_key(pair)]}\n")
                advance(1)
    return [known[_key(pair)] for pair in pairs]


def _key(pair: Pair) -> str:
    return hashlib.sha256(ascii((TEACHER, pair)).encode()).hexdigest()[:20]


class _Scaled(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(
            TEACHER, attn_implementation="eager"
        )

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return 5 * torch.sigmoid(self.model(input_ids=ids).logits)


def _load_teacher() -> Callable[[Pair], float]:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    example = {"ids": tokenizer("One text.", "Another.", return_tensors="pt")["input_ids"]}
    graph = export_int8(_Scaled(), example, ["score"], {"ids": {1: "tokens"}})
    session = open_session(graph, threads=torch.get_num_threads())

    def score(pair: Pair) -> float:
        ids = tokenizer(*pair, return_tensors="np")["input_ids"]
        return float(session.run(None, {"ids": ids})[0].item())

    return score
