"""A judge's readings, kept on disk, since refitting and measuring ask for the same ones again."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import cache

from samesense.compare.policy import Policy
from samesense.jobs.oneway.checker import Checker
from samesense.model import default_model, load
from samesense.models import registry
from samesense.models.inference import KIND as JUDGE
from samesense.models.inputs import Pair
from samesense.models.manifest import MANIFEST
from samesense.models.protocols import Inference, Judge
from samesense.models.published import DEBERTA, PUBLISHED
from samesense.resources.locations import home


class KeptJudge:
    def __init__(self, weights: str, open_judge: Callable[[], Judge]) -> None:
        """`weights` changes whenever readings may. The judge is opened only if one is lacking."""
        name = hashlib.sha256(weights.encode()).hexdigest()[:16]
        self._path, self._open = home() / "readings" / f"{name}.jsonl", cache(open_judge)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        with self._path.open() as lines:
            self._kept = {tuple(pair): Inference(*read) for pair, read in map(json.loads, lines)}

    def judge(self, pairs: Sequence[Pair]) -> list[Inference]:
        if unread := [pair for pair in dict.fromkeys(pairs) if pair not in self._kept]:
            read = dict(zip(unread, self._open().judge(unread), strict=True))
            self._kept.update(read.items())
            with self._path.open("a") as lines:
                lines.writelines(f"{json.dumps([p, astuple(r)])}\n" for p, r in read.items())
        return [self._kept[pair] for pair in pairs]


def checker_for(name: str) -> Checker:
    """It reads as `default` or `accurate` does. Its heads are for the caller to set."""
    checker = Checker(default_model(), Policy())
    manifest = (registry.PARTS[JUDGE] / MANIFEST).read_text("utf-8")
    checker.judge = checker.small_judge = KeptJudge(manifest, lambda: default_model().judge)
    if name == "accurate":
        checker.judge = KeptJudge(PUBLISHED[DEBERTA][0], lambda: load(name).judge)
    return checker
