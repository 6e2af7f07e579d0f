"""Quick training: read each pair once, then fit and try last stages on any of them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

import numpy as np

from samesense.adapt.groups import Rows
from samesense.adapt.score_fit import fit_step
from samesense.adapt.verdict_fit import (
    FEWEST_OVERLOOKED,
    Flags,
    fit_verdict,
    overlooked_kinds,
)
from samesense.compare.comparer import Comparer, Outcome
from samesense.compare.evidence import VerdictModel, exchanged, rules_out_same
from samesense.compare.forms import WORD, barring
from samesense.compare.policy import Policy
from samesense.evaluation.labels import Labels
from samesense.evaluation.metrics import Floats
from samesense.model import Model
from samesense.models.learned import Step, uncalibrated
from samesense.models.protocols import TOP_SCORE
from samesense.models.saved import SavedModel
from samesense.progress import in_batches, task
from samesense.results import DETAIL
from samesense.text.normalise import normalise

_BATCH_PAIRS = 64
# These can rule out "same" whatever the weights say. Weights deal with the other kinds.
_BARRING_KINDS = ("quantity", "time", "name", DETAIL)


@dataclass(frozen=True)
class Stage:
    step: Step
    verdicts: VerdictModel
    ignore: tuple[str, ...]


@dataclass(frozen=True)
class Predictions:
    scores: Floats
    #: Whether each verdict is "same". All false if the labels don't say.
    same: Flags


class Study:
    """A model's readings of labelled pairs."""

    def __init__(self, model: Model, labels: Labels, groups: Rows, *, ordered: bool) -> None:
        self._labels, self._groups = labels, groups
        # A calibration holds for as long as the verdict stays as it is.
        self._start = model.saved if labels.same is None else uncalibrated(model.saved)
        self._learned = replace(model.learned, ordered=model.learned.ordered or ordered)
        self._verdicts = model.comparer().verdicts
        symmetric = model.symmetric and not ordered
        self._comparer = Comparer(
            model.scorer, self._verdicts, model.policy(Policy()), symmetric, model.small_judge
        )

        count = len(labels)
        self.before = Predictions(np.zeros(count), np.zeros(count, dtype=bool))
        self._signals: dict[str, Floats] = {}
        self._deciding: dict[str, Floats] = {}
        self._is_open, self._is_barred, self._has_strange_word = np.zeros((3, count), dtype=bool)
        self._is_copy = np.array([normalise(a) == normalise(b) for a, b in labels.pairs])
        self._is_copy &= model.identical_is_five
        for rows in in_batches("Reading pairs", range(count), _BATCH_PAIRS, "pairs"):
            self._read(np.array(rows))
        self._freed = self._freed_by_kind()

    def fit(self, rows: Rows) -> Stage:
        changeable = rows[~self._is_copy[rows]]
        step = fit_step(
            self._labels.part(changeable),
            self._groups[changeable],
            self.before.scores[changeable],
            self._usable(self._signals, changeable),
        )
        if (same := self._labels.same) is None:
            return Stage(step, self._verdicts, self._learned.ignore)
        start = VerdictModel.from_settings(self._start.settings)
        # Labels that often call such pairs the same teach the user's own vocabulary.
        if (self._has_strange_word & same)[rows].sum() >= FEWEST_OVERLOOKED:
            start = replace(start, vouched=tuple(sorted({*start.vouched, WORD})))
        open_rows = rows[(self._is_open | self._has_strange_word * (WORD in start.vouched))[rows]]
        verdicts = fit_verdict(
            start,
            same[open_rows],
            self._groups[open_rows],
            self._usable(self._deciding, open_rows),
        )
        kinds = overlooked_kinds({k: freed[rows] for k, freed in self._freed.items()}, same[rows])
        return Stage(step, verdicts, self._learned.ignore + kinds)

    def predict(self, stage: Stage, rows: Rows) -> Predictions:
        signals = {name: values[rows] for name, values in self._signals.items()}
        scores = stage.step.apply(self.before.scores[rows], signals)
        scores[self._is_copy[rows]] = TOP_SCORE
        if self._labels.same is None:
            return Predictions(scores, self.before.same[rows])
        return Predictions(scores, self._called_same(rows, stage.verdicts, stage.ignore))

    def saved(self, stage: Stage) -> SavedModel:
        settings = {**self._start.settings, "verdict": asdict(stage.verdicts)}
        steps = (*self._learned.steps, stage.step)
        learned = replace(self._learned, steps=steps, ignore=stage.ignore)
        return learned.upon(replace(self._start, settings=settings))

    def _read(self, rows: Rows) -> None:
        pairs, count = [self._labels.pairs[row] for row in rows], len(self._labels)
        scores, signals = self._comparer.scores(pairs), self._comparer.signals(pairs)
        scores = self._learned.apply(scores, signals)
        self.before.scores[rows] = np.where(self._is_copy[rows], TOP_SCORE, scores)
        for name, values in signals.items():
            self._signals.setdefault(name, np.zeros(count))[rows] = values
        for row in rows if self._labels.same is not None else ():
            self._note_verdict(row, self._outcome(self._comparer, row))

    def _note_verdict(self, row: int, outcome: Outcome) -> None:
        self.before.same[row] = outcome.verdict == "same"
        if not outcome.parts:
            return
        # Of several sentences, the least alike decides.
        weakest = min(outcome.parts, key=lambda part: part.ruling.same)
        signals = weakest.evidence.signals
        says_more = (outcome.only_a or outcome.only_b) and outcome.verdict != "same"
        sorts = {each.sort for each in barring(weakest.evidence.strays, self._comparer.policy)}
        otherwise_barred = bool(says_more or rules_out_same(signals))
        self._is_barred[row] = otherwise_barred or bool(sorts)
        self._has_strange_word[row] = sorts == {WORD} and not otherwise_barred
        self._is_open[row] = not self._is_barred[row] and 0 < weakest.ruling.same < 1
        for name, value in signals.items():
            if name not in self._deciding:
                self._deciding[name] = np.zeros(len(self._labels))
            self._deciding[name][row] = value

    def _freed_by_kind(self) -> dict[str, Flags]:
        same, barred = self._labels.same, self._is_barred & ~self.before.same
        if same is None or (barred & same).sum() < FEWEST_OVERLOOKED:
            return {}
        freed = {}
        for kind in (kind for kind in _BARRING_KINDS if kind not in self._learned.ignore):
            ignore, flags = (*self._learned.ignore, kind), np.zeros(len(same), dtype=bool)
            likely = np.flatnonzero(barred & same)
            flags[likely] = self._called_same(likely, self._verdicts, ignore)
            if flags.sum() >= FEWEST_OVERLOOKED:
                rows = np.flatnonzero(~self.before.same)
                flags[rows] = self._called_same(rows, self._verdicts, ignore)
                freed[kind] = flags
        return freed

    def _called_same(self, rows: Rows, verdicts: VerdictModel, ignore: tuple[str, ...]) -> Flags:
        comparer = self._comparer.under(Policy(frozenset(ignore)), verdicts)
        same = []
        with task("Trying verdicts", len(rows), "pairs") as advance:
            for row in rows:
                same.append(self._outcome(comparer, row).verdict == "same")
                advance(1)
        return np.array(same, dtype=bool)

    def _outcome(self, comparer: Comparer, row: int) -> Outcome:
        return comparer.outcome(*comparer.in_order(*self._labels.pairs[row]))

    def _usable(self, signals: Mapping[str, Floats], rows: Rows) -> dict[str, Floats]:
        """Signals of one text would make the result depend on the texts' order."""
        return {
            name: values[rows]
            for name, values in signals.items()
            if self._learned.ordered or name in exchanged({name: 0})
        }
