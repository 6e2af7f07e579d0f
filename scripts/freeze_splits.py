"""Make the frozen splits. Kept as the record of the method: figures depend on the file staying put.

Usage: python scripts/freeze_splits.py OUTPUT.json
"""

import hashlib
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from recipes.sources import SourcePair, all_pairs
from recipes.splits import sentence_keys, sts16_sentences
from samesense.adapt.shared_texts import group_names
from samesense.text.normalise import sentence_key

# The share of each source wanted for (development, held-out). STS 2012-2014 is all for training.
SHARES = {
    "sts15": (0.30, 0.35),
    "paws": (0.10, 0.15),
    "cannot": (0.05, 0.08),
    "inference": (0.04, 0.04),
    "rewordings": (0.15, 0.0),
}
PARTS = ("development", "held_out")


def groups_of_shared_sentences(pairs: list[SourcePair]) -> list[list[SourcePair]]:
    names = group_names([(sentence_key(pair.a), sentence_key(pair.b)) for pair in pairs])
    groups = defaultdict(list)
    for name, pair in zip(names, pairs, strict=True):
        groups[name].append(pair)
    return sorted(
        groups.values(),
        key=lambda group: hashlib.sha256(f"{group[0].source} {group[0].row}".encode()).digest(),
    )


def freeze() -> dict[str, dict[str, str]]:
    labelled = [pair for pair in all_pairs() if pair.label != "unscored"]
    sizes = Counter(pair.source for pair in labelled)
    room = {
        part: {s: SHARES.get(s.partition("/")[0], (0, 0))[i] * n for s, n in sizes.items()}
        for i, part in enumerate(PARTS)
    }
    rows = {part: defaultdict(set) for part in PARTS}
    for group in groups_of_shared_sentences(labelled):
        if not sts16_sentences().isdisjoint(sentence_keys((p.a, p.b) for p in group)):
            continue
        needs = Counter(pair.source for pair in group)
        fitting = [part for part in PARTS if all(room[part][s] >= n for s, n in needs.items())]
        if fitting:
            part = max(fitting, key=lambda part: room[part][group[0].source])
            for pair in group:
                room[part][pair.source] -= 1
                rows[part][pair.source].add(pair.row)
    return {
        part: {s: " ".join(map(str, sorted(found))) for s, found in sorted(rows[part].items())}
        for part in PARTS
    }


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(f"{json.dumps(freeze(), indent=1)}\n".encode())
