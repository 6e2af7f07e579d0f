"""Our model-labelled claims, answers, negations and scores. A tenth is kept for development."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recipes.sources import records
from samesense.models.protocols import TOP_SCORE

_FOLDER = Path(__file__).with_name("data")
_DEVELOPMENT_STEP = 10


@dataclass(frozen=True)
class Claim:
    source: str
    passage: str
    claim: str
    #: "supported", "contradicted" or "unsupported".
    label: str


@dataclass(frozen=True)
class Answer:
    source: str
    question: str
    reference: str
    answer: str
    #: "correct", "partial" or "incorrect".
    label: str
    #: "facts" or "explanations".
    kind: str


def claims(*, development: bool = False) -> Iterator[Claim]:
    for source in ("claims", "claims-hard", "claims-short"):
        for row in _rows(f"{source}.jsonl", "passage", development):
            for label in ("supported", "contradicted", "unsupported"):
                yield from (Claim(source, row["passage"], claim, label) for claim in row[label])


def answers(*, development: bool = False) -> Iterator[Answer]:
    for source in ("answers", "answers-hard"):
        yield from _answers(source, _rows(f"{source}.jsonl", "question", development))


def lifelike_answers() -> Iterator[Answer]:
    """As pupils and programs really err, with none made to mislead. The judge never sees them."""
    return _answers("lifelike-answers", records(_FOLDER / "lifelike-answers.jsonl"))


def _answers(source: str, rows: Iterator[dict[str, Any]]) -> Iterator[Answer]:
    for row in rows:
        asked = source, row["question"], row["reference"]
        for label in ("correct", "partial", "incorrect"):
            yield from (Answer(*asked, answer, label, row["kind"]) for answer in row[label])


def negations(*, development: bool = False) -> Iterator[dict[str, str]]:
    """`text`, `synonym` and `negated_opposite` agree, and so do `negated` and `opposite`."""
    return _rows("negations.tsv", "text", development)


def scored(*, development: bool = False) -> Iterator[dict[str, float]]:
    """A text, and then four others, each with its score against the first."""
    for path in sorted((_FOLDER / "scored").glob("*.tsv")):
        for row in _rows(f"scored/{path.name}", "text", development):
            others = {row[f"other{n}"]: float(row[f"score{n}"]) for n in range(1, 5)}
            yield {row["text"]: TOP_SCORE} | others


def _rows(name: str, key: str, development: bool) -> Iterator[dict[str, Any]]:
    for row in records(_FOLDER / name, quoted=False):
        if (zlib.crc32(row[key].encode()) % _DEVELOPMENT_STEP == 0) == development:
            yield row
