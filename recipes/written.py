"""Our model-labelled claims, answers and negations. A tenth of each is kept for development."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recipes.sources import records

_FOLDER = Path(__file__).with_name("data")
_DEVELOPMENT_STEP = 10


@dataclass(frozen=True)
class Claim:
    passage: str
    claim: str
    #: "supported", "contradicted" or "unsupported".
    label: str


@dataclass(frozen=True)
class Answer:
    question: str
    reference: str
    answer: str
    #: "correct", "partial" or "incorrect".
    label: str
    #: "facts" or "explanations".
    kind: str


def claims(*, development: bool = False) -> Iterator[Claim]:
    for row in _rows("claims.jsonl", "passage", development):
        for label in ("supported", "contradicted", "unsupported"):
            yield from (Claim(row["passage"], claim, label) for claim in row[label])


def answers(*, development: bool = False) -> Iterator[Answer]:
    return _answers(_rows("answers.jsonl", "question", development))


def lifelike_answers() -> Iterator[Answer]:
    """As pupils and programs really err, with none made to mislead. The judge never sees them."""
    return _answers(records(_FOLDER / "lifelike-answers.jsonl"))


def _answers(rows: Iterator[dict[str, Any]]) -> Iterator[Answer]:
    for row in rows:
        for label in ("correct", "partial", "incorrect"):
            for answer in row[label]:
                yield Answer(row["question"], row["reference"], answer, label, row["kind"])


def negations(*, development: bool = False) -> Iterator[dict[str, str]]:
    """`text`, `synonym` and `negated_opposite` agree, and so do `negated` and `opposite`."""
    return _rows("negations.tsv", "text", development)


def _rows(name: str, key: str, development: bool) -> Iterator[dict[str, Any]]:
    for row in records(_FOLDER / name, quoted=False):
        if (zlib.crc32(row[key].encode()) % _DEVELOPMENT_STEP == 0) == development:
            yield row
