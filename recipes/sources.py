"""Every labelled source of training pairs, read into one shape."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from samesense.evaluation.sts import sts_year
from samesense.resources.datasets import data_file, files_under

_INFERENCE_LABELS = {"e": "entailment", "n": "neutral", "c": "contradiction"}
_REWORDINGS = Path(__file__).with_name("data") / "rewordings"


@dataclass(frozen=True)
class SourcePair:
    """One pair. `source` and `row` are its lasting address, which the frozen splits use.

    `label` is "graded" (see `gold`), "unscored", "same", "different", "related", "entailment",
    "neutral" or "contradiction". `kind` names the conflict, where the source does.
    """

    source: str
    row: int
    a: str
    b: str
    label: str
    gold: float | None = None
    kind: str | None = None

    @property
    def family(self) -> str:
        """One of sts12 to sts15, paws, cannot, inference and rewordings."""
        return self.source.partition("/")[0]


def all_pairs() -> list[SourcePair]:
    return [*_sts(), *_paws(), *_cannot(), *_inference(), *_rewordings()]


def _sts() -> Iterator[SourcePair]:
    for year in range(2012, 2016):
        for part in ("train", "test"):
            for labelled in sts_year(year, part):
                source = f"sts{year % 100}/{labelled.name}" + ("-train" if part == "train" else "")
                for row, (gold, a, b) in enumerate(labelled.rows):
                    label = "unscored" if gold is None else "graded"
                    yield SourcePair(source, row, a, b, label, gold)


def records(path: Path, *, quoted: bool = True) -> Iterator[dict[str, str]]:
    text = path.read_bytes().decode("utf-8")
    if path.suffix == ".jsonl":
        return (json.loads(line) for line in text.split("\n") if line.strip())
    return csv.DictReader(
        io.StringIO(text, newline=""),
        delimiter="," if path.suffix == ".csv" else "\t",
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )


def translations(language: str) -> list[tuple[str, str]]:
    """Tatoeba's English sentences, each with a translation into "deu", "fra" or "nld"."""
    with zipfile.ZipFile(data_file(f"tatoeba/{language}-eng.zip")) as archive:
        rows = (line.split("\t") for line in archive.read(f"{language}.txt").decode().splitlines())
    return [(english, other) for english, other, *_ in rows]


def simplifications(levels: str) -> list[list[str]]:
    """OneStopEnglish's sentences in their articles' order, each at two levels such as "ADV-ELE".

    A few are broken over more lines than two.
    """
    blocks = data_file(f"onestop/{levels}.txt").read_text("utf-8").split("*******")
    return [block.strip().splitlines() for block in blocks]


def _untokenised(text: str) -> str:
    """PAWS is split into tokens. Left so, its spacing would tell a model which set it is in."""
    text = re.sub(r"`` ?| ?''", '"', text)
    text = re.sub(r" (?=[,.;:!?)%]|'s\b|n't\b)", "", text)
    return text.replace("( ", "(").replace(" -- ", "-")


def _paws() -> Iterator[SourcePair]:
    for row, record in enumerate(records(data_file("paws-wiki/dev.tsv"), quoted=False)):
        a, b = _untokenised(record["sentence1"]), _untokenised(record["sentence2"])
        yield SourcePair("paws", row, a, b, "same" if record["label"] == "1" else "different")


def _cannot() -> Iterator[SourcePair]:
    for file in files_under("cannot-parts"):
        path = file.fetch()
        for row, record in enumerate(records(path)):
            a, b = record["sentence"], record["negated"]
            yield SourcePair(f"cannot/{path.stem}", row, a, b, "contradiction")


def _inference() -> Iterator[SourcePair]:
    for folder in ("snli", "mnli", "nli-counterfactual", "nli-new-protocols", "nli-semi-auto-wiki"):
        for file in files_under(folder):
            if not file.name.endswith((".csv", ".tsv", ".jsonl")):
                continue
            source = f"inference/{file.name.rpartition('.')[0]}"
            for row, record in enumerate(records(file.fetch())):
                a = record.get("premise") or record.get("sentence1")
                b = record.get("hypothesis") or record.get("sentence2")
                # Pairs on which the annotators didn't agree have no label.
                label = _INFERENCE_LABELS.get((record.get("gold_label") or record["label"])[:1])
                if a and b and label:
                    yield SourcePair(source, row, a.strip(), b.strip(), label)


def _rewordings() -> Iterator[SourcePair]:
    """Our own model-labelled families: a text, two rewordings, a conflict and a related text."""
    for path in sorted(_REWORDINGS.glob("*.tsv")):
        source = f"rewordings/{path.stem}"
        for row, family in enumerate(records(path, quoted=False)):
            for a, b, label in (
                ("original", "close", "same"),
                ("original", "free", "same"),
                ("close", "free", "same"),
                ("original", "conflict", "contradiction"),
                ("close", "conflict", "contradiction"),
                ("original", "related", "related"),
            ):
                kind = family["kind"] if b == "conflict" else None
                yield SourcePair(source, row, family[a], family[b], label, kind=kind)
