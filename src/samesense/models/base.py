"""The interface of every model, and the behaviour that they all share."""

import hashlib
import inspect
import json
import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Never, Self

import numpy as np
from numpy.typing import NDArray

from samesense.errors import InputError, ModelError, SamesenseWarning
from samesense.models.compute import Compute
from samesense.models.inputs import Pair, checked_pair, checked_pairs, pair_warning
from samesense.models.long_texts import (
    TOP_SCORE,
    fits_one_pass,
    paired_sentences,
    score_by_sentences,
)
from samesense.models.options import AliasTable, Ignore, VerdictOptions, checked_options
from samesense.models.reading import Reading
from samesense.models.saved import SavedModel
from samesense.results import Explanation, mirrored
from samesense.text.normalise import normalise

if TYPE_CHECKING:
    from samesense.models.judging import Judge

# Raise this with any change of code that moves a score, so that fingerprints change too.
_SCORING_REVISION = 2
# Few at a time, since each pair's similarity matrix is held until its turn.
_EXPLAINED_PAIRS = 128
_PACKAGE_FOLDER = str(Path(__file__).parents[1])


class Model(ABC):
    """Scores how close two English texts are in meaning. Get one from `samesense.load`.

    A model may be shared between threads, used after a fork, and pickled into a worker.
    """

    #: Whether score(a, b) always equals score(b, a).
    symmetric: bool = True
    #: Whether a non-blank text scores exactly 5 against itself.
    identical_is_five: bool = True
    _batch_pairs = 256
    #: Kinds of difference that its verdicts overlook unasked, as its labels did.
    _overlooked: frozenset[str] = frozenset()

    def __init__(self, saved: SavedModel, name: str) -> None:
        self._saved = saved
        self.name = name
        self._compute = Compute()

    def _run_on(self, compute: Compute) -> None:
        """Take the caller's threads and device. Called once, before the model is handed out."""
        if compute.device != "cpu":
            self._move_to(compute.device)
        self._compute = compute

    def _move_to(self, device: str) -> None:
        raise ModelError(f"The model {self.name} runs only on the CPU. Leave the device as cpu.")

    @abstractmethod
    def _score_sentences(self, pairs: Sequence[Pair]) -> Iterable[float]:
        """Score normalised, non-blank texts that fit one pass. Clipping is done for you."""

    @abstractmethod
    def _features(self, a: str, b: str) -> dict[str, float]:
        """The signals behind the score of two such texts."""

    @abstractmethod
    def _read(self, pairs: Sequence[Pair]) -> Iterable[Reading]:
        """Score such texts and give the alignment behind each score."""

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever scores may."""
        identity = json.dumps([_SCORING_REVISION, self._saved.manifest], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:16]

    def score(self, a: str, b: str) -> float:
        """From 0 (unrelated) to 5 (the same meaning)."""
        pair = checked_pair(a, b)
        if warning := pair_warning(*pair):
            _warn(warning)
        return float(self._score_batch([pair])[0])

    def score_pairs(self, pairs: Iterable[Pair], *_: Never) -> NDArray[np.float64]:
        """One score for each (a, b), in order."""
        remaining = checked_pairs(pairs, _)
        scores: list[NDArray[np.float64]] = [np.empty(0)]
        doubts: dict[str, tuple[SamesenseWarning, int, int]] = {}
        done = 0
        while batch := list(islice(remaining, self._batch_pairs)):
            for index, pair in enumerate(batch, done):
                if warning := pair_warning(*pair):
                    _warning, first, count = doubts.get(warning.code, (warning, index, 0))
                    doubts[warning.code] = (warning, first, count + 1)
            scores.append(self._score_batch(batch))
            done += len(batch)
        for code, (warning, first, count) in doubts.items():
            where = f"pairs[{first}]" + (f" and {count - 1:,} more" if count > 1 else "")
            _warn(SamesenseWarning(f"{where}: {warning}", code))
        return np.concatenate(scores)

    def explain(
        self, a: str, b: str, *, ignore: Ignore = (), aliases: AliasTable = None
    ) -> Explanation:
        """The score, a verdict, the links between the texts, and what differs.

        `ignore` names kinds of difference to overlook. `aliases` gives your own equivalents,
        as in {"PO": "purchase order"}. Neither changes the score.
        """
        return self._explain_one(a, b, checked_options(ignore, aliases))

    def same(self, a: str, b: str, *, ignore: Ignore = (), aliases: AliasTable = None) -> bool:
        """Whether the verdict is "same": one text can stand in for the other."""
        return self.explain(a, b, ignore=ignore, aliases=aliases).verdict == "same"

    def explain_pairs(
        self, pairs: Iterable[Pair], *_: Never, ignore: Ignore = (), aliases: AliasTable = None
    ) -> Iterator[Explanation]:
        """One explanation for each (a, b), lazily and in order. Each holds its own warnings."""
        remaining, options = checked_pairs(pairs, _), checked_options(ignore, aliases)
        batches = iter(lambda: list(islice(remaining, _EXPLAINED_PAIRS)), [])
        return (each for batch in batches for each in self._explain_batch(batch, options))

    def features(self, a: str, b: str) -> dict[str, float]:
        """The named signals behind the score; for long texts, their mean over paired sentences."""
        clean_a, clean_b = map(normalise, checked_pair(a, b))
        if not (clean_a and clean_b):
            raise InputError("A blank text has no features. Leave the pair out.")
        if fits_one_pass(clean_a, clean_b):
            return self._features(clean_a, clean_b)
        rows = [self._features(*pair) for pair in paired_sentences(a, b, self._score_short)]
        return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder that `samesense.load` and `--model` take."""
        self._saved.write(Path(folder))

    def _explain_one(self, a: str, b: str, options: VerdictOptions) -> Explanation:
        (explanation,) = self._explain_batch([checked_pair(a, b)], options)
        for warning in explanation.warnings:
            _warn(warning)
        return explanation

    def _explain_batch(self, pairs: Sequence[Pair], options: VerdictOptions) -> list[Explanation]:
        """Explain checked pairs, without warnings."""
        return self._explain_with(self._new_judge(options), pairs)

    def _new_judge(self, options: VerdictOptions) -> "Judge":
        # Imported here, since those who only score shouldn't wait for the word lists and patterns.
        from samesense.models.judging import Judge
        from samesense.models.verdict import VerdictModel

        try:
            verdicts = VerdictModel.from_settings(self._saved.settings)
        except (LookupError, TypeError, ValueError) as error:
            raise ModelError(f"The model {self.name} has a damaged verdict: {error!r}.") from error
        return Judge(self._read, verdicts, options, identical_is_five=self.identical_is_five)

    def _explain_with(self, judge: "Judge", pairs: Sequence[Pair]) -> list[Explanation]:
        from samesense.models.explaining import explain_pair

        # Rules break ties from left to right, so only a fixed order gives mirrored explanations.
        either_order = self.symmetric and not judge.options.allow_extra
        swapped = [either_order and normalise(a) > normalise(b) for a, b in pairs]
        ordered = [(b, a) if swap else (a, b) for (a, b), swap in zip(pairs, swapped, strict=True)]
        explained = [
            explain_pair(judge, *pair, self.fingerprint) for pair in judge.read_ahead(ordered)
        ]
        return [mirrored(e) if swap else e for e, swap in zip(explained, swapped, strict=True)]

    def _score_batch(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """Score checked pairs, without warnings."""
        scores = np.zeros(len(pairs))
        short: dict[int, Pair] = {}
        for index, pair in enumerate(pairs):
            a, b = map(normalise, pair)
            if not (a and b):
                continue
            if fits_one_pass(a, b):
                short[index] = (a, b)
            elif a == b and self.identical_is_five:
                scores[index] = TOP_SCORE
            else:
                scores[index] = score_by_sentences(*pair, self._score_short)
        scores[list(short)] = self._score_short(list(short.values()))
        return scores

    def _score_short(self, pairs: Sequence[Pair]) -> list[float]:
        known = {(a, b): TOP_SCORE for a, b in pairs if a == b and self.identical_is_five}
        if wanted := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            for pair, score in zip(wanted, self._score_sentences(wanted), strict=True):
                known[pair] = min(max(float(score), 0.0), TOP_SCORE)
        return [known[pair] for pair in pairs]

    def __reduce__(self) -> tuple[type[Self], tuple[SavedModel, str], Compute]:
        return type(self), (self._saved, self.name), self._compute

    def __setstate__(self, compute: Compute) -> None:
        self._run_on(compute)

    def __repr__(self) -> str:
        return f"<samesense.Model {self.name!r} {self.fingerprint}>"


def _warn(warning: SamesenseWarning) -> None:
    """Warn from the caller's own line, however many of our frames lie between."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        level, frame = level + 1, frame.f_back
    warnings.warn(warning, stacklevel=level)
