"""The frozen train, development and held-out parts of the labelled sources.

Sentences repeat within and across sources, so pairs that share one, however indirectly, stay in
one part. `splits.json` holds the result as row numbers; `scripts/freeze_splits.py` made it.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from recipes.sources import SourcePair, all_pairs
from samesense.evaluation.sts import sts_year
from samesense.text.normalise import sentence_key

Part = Literal["train", "development", "held_out"]

SPLITS_FILE = Path(__file__).with_name("splits.json")
#: MSRpar is non-commercial. The machine-translation sets are nearly all rated high, garbled or not.
NEVER_TRAINED = ("sts12/MSRpar", "sts12/SMT")


def pairs(part: Part, family: str | None = None) -> list[SourcePair]:
    """One part's pairs, from every family of sources or from one, such as "paws" or "sts15"."""
    return [pair for pair in _parts()[part] if family in (None, pair.family)]


def sentence_keys(texts: Iterable[tuple[str, str]]) -> set[str]:
    return {sentence_key(text) for pair in texts for text in pair}


@cache
def sts16_sentences() -> frozenset[str]:
    """The keys of every STS 2016 sentence, scored or not. They are read only to be kept out."""
    return frozenset(sentence_keys((a, b) for each in sts_year(2016) for _, a, b in each.rows))


@cache
def reserved_sentences() -> frozenset[str]:
    """The keys that no training pair may hold, be it labelled, mined or generated."""
    return _reserved(_parts())


def _reserved(parts: dict[str, list[SourcePair]]) -> frozenset[str]:
    measured = parts["development"] + parts["held_out"]
    return sts16_sentences() | sentence_keys((pair.a, pair.b) for pair in measured)


@cache
def _parts() -> dict[str, list[SourcePair]]:
    frozen = json.loads(SPLITS_FILE.read_text(encoding="utf-8"))
    part_of = {
        (source, int(row)): part
        for part, sources in frozen.items()
        for source, rows in sources.items()
        for row in rows.split()
    }
    parts: dict[str, list[SourcePair]] = {"train": [], "development": [], "held_out": []}
    for pair in all_pairs():
        parts[part_of.get((pair.source, pair.row), "train")].append(pair)
    reserved = _reserved(parts)
    parts["train"] = [p for p in parts["train"] if reserved.isdisjoint(sentence_keys([(p.a, p.b)]))]
    return parts
