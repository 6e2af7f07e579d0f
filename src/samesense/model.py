"""`Model`, which joins a scorer's numbers to the comparison of texts, and `load`."""

import hashlib
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple, Never

import numpy as np
from numpy.typing import NDArray

from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.compare.scoring import passes_of, score_texts, sentence_scorer
from samesense.errors import (
    InputError,
    InputTypeError,
    ModelError,
    SamesenseError,
    SamesenseWarning,
    warn,
)
from samesense.extras import require_extra
from samesense.models import registry
from samesense.models.compute import Compute
from samesense.models.inputs import (
    Pair,
    checked_languages,
    checked_pair,
    checked_pairs,
    language_remedy,
    pair_warning,
)
from samesense.models.learned import Floats, Learned, base_of
from samesense.models.manifest import damaged
from samesense.models.protocols import TOP_SCORE, Embedder, Featurizer, Glosser, Judge, Scorer
from samesense.models.saved import SavedModel
from samesense.results import Explanation
from samesense.text.normalise import is_blank, normalise

if TYPE_CHECKING:
    from samesense.compare.comparer import Comparer

# Raise this with any change of code that moves a score, so that fingerprints change too.
_SCORING_REVISION = 4
# Few at a time, since each pair's similarity matrix is held until its batch is done.
_EXPLAINED_PAIRS = 128
_LANGUAGES = "languages"
_TRIAL_PAIR = ("The shop opens at nine.", "A store is open on Monday.")


class Explained(NamedTuple):
    explanation: Explanation
    #: The chance of a contradiction, if the score was lowered for it; else 0.
    contradiction: float = 0


class Model:
    """Scores and compares texts. Get one from `samesense.load`.

    A model may be shared between threads, used after a fork, and pickled into a worker.

    Attributes:
        name: The name or folder that it was loaded by.
        symmetric: Whether score(a, b) always equals score(b, a).
        identical_is_five: Whether a non-blank text scores exactly 5 against itself.
        scorer: The `Scorer` that gives its numbers.
    """

    def __init__(
        self, scorer: Scorer, name: str, compute: Compute, saved: SavedModel | None = None
    ) -> None:
        self.scorer, self.name, self.compute = scorer, name, compute
        self._saved = saved
        self._kind = saved and registry.KINDS.get(base_of(saved).kind)
        #: What `samesense train` has put on top of the scorer.
        self.learned = Learned.of(saved) if saved else Learned("")
        self.symmetric = scorer.info.symmetric and not self.learned.ordered
        self.identical_is_five = scorer.info.identical_is_five
        self._is_neutral = isinstance(scorer, Glosser)
        stated = saved.settings.get(_LANGUAGES, ()) if saved else ()
        self._languages = tuple(stated or scorer.info.languages * self._is_neutral)
        #: Whether it gives verdicts on text that doesn't look like English.
        self.any_language = bool(self._languages)

    @property
    def can_be_saved(self) -> bool:
        return self._saved is not None

    @property
    def saved(self) -> SavedModel:
        if self._saved is None:
            raise ModelError(
                f"{self.name} is another package's scorer, so it can't be saved, trained, "
                "calibrated or sent to a cluster. Use one of `samesense models`."
            )
        return self._saved

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever scores may."""
        weights = self._saved.manifest if self._saved else self.scorer.info.source
        identity = [_SCORING_REVISION, weights, self.scorer.info.revision]
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]

    def score(self, a: str, b: str) -> float:
        """How close two texts are in meaning.

        Args:
            a, b: The texts.

        Returns:
            From 0 (unrelated) to 5 (the same meaning).
        """
        pair = checked_pair(a, b)
        if warning := self.warning(*pair):
            warn(warning)
        return float(self.score_batch([pair])[0])

    def score_pairs(self, pairs: Iterable[Pair], *_: Never) -> NDArray[np.float64]:
        """Score many pairs, faster than one by one.

        Args:
            pairs: Any iterable of (a, b). It is read in batches.

        Returns:
            One score for each pair, in order.
        """
        remaining = checked_pairs(pairs, _)
        size = _EXPLAINED_PAIRS if self.learned.signals else self.scorer.info.batch_pairs
        scores: list[NDArray[np.float64]] = [np.empty(0)]
        doubts: dict[str, tuple[SamesenseWarning, int, int]] = {}
        done = 0
        while batch := list(islice(remaining, size)):
            for index, pair in enumerate(batch, done):
                if warning := self.warning(*pair):
                    _warning, first, count = doubts.get(warning.code, (warning, index, 0))
                    doubts[warning.code] = (warning, first, count + 1)
            scores.append(self.score_batch(batch))
            done += len(batch)
        for code, (warning, first, count) in doubts.items():
            where = f"pairs[{first}]" + (f" and {count - 1:,} more" if count > 1 else "")
            warn(SamesenseWarning(f"{where}: {warning}", code))
        return np.concatenate(scores)

    def explain(
        self, a: str, b: str, *, ignore: Ignore = (), aliases: AliasTable = None
    ) -> Explanation:
        """The score, a verdict, the links between two texts, and what differs.

        Args:
            a, b: The texts.
            ignore: Kinds of difference to overlook, such as "quantity".
            aliases: Your own equivalents, as in {"PO": "purchase order"}. Neither this nor
                `ignore` changes the score.
        """
        return self.explain_under(checked_policy(ignore, aliases), a, b)

    def same(self, a: str, b: str, *, ignore: Ignore = (), aliases: AliasTable = None) -> bool:
        """Whether the verdict is "same": one text can stand in for the other.

        Args:
            a, b: The texts.
            ignore, aliases: As for `explain`.
        """
        return self.explain(a, b, ignore=ignore, aliases=aliases).verdict == "same"

    def explain_pairs(
        self, pairs: Iterable[Pair], *_: Never, ignore: Ignore = (), aliases: AliasTable = None
    ) -> Iterator[Explanation]:
        """Explain many pairs, lazily and in order. Each explanation holds its own warnings.

        Args:
            pairs: Any iterable of (a, b).
            ignore, aliases: As for `explain`.
        """
        remaining, policy = checked_pairs(pairs, _), checked_policy(ignore, aliases)
        batches = iter(lambda: list(islice(remaining, _EXPLAINED_PAIRS)), [])
        return (each for batch in batches for each in self.explain_batch(batch, policy))

    def features(self, a: str, b: str) -> dict[str, float]:
        """The named signals behind the score; for long texts, their mean over paired sentences.

        Args:
            a, b: The texts, neither of them blank.
        """
        if any(map(is_blank, checked_pair(a, b))):
            raise InputError("A blank text has no features. Leave the pair out.")
        scorer, score = self.scorer, sentence_scorer(self.scorer)
        rows = [
            scorer.features(*pair) if isinstance(scorer, Featurizer) else {}
            for pair in passes_of(a, b, score, scorer)
        ]
        features = {name: fmean(row[name] for row in rows) for name in rows[0]}
        if self.learned.steps or not features:
            features["base_score"] = float(score_texts([(a, b)], score, scorer)[0])
        signals = self.comparer().signals([(a, b)]) if self.learned.signals else {}
        used = (name for name in self.learned.signals if name in signals)
        return features | {f"signal_{name}": float(signals[name][0]) for name in used}

    @property
    def embed(self) -> Any:
        """The scorer's `Embedder.embed`. Callers ask with `hasattr`, since only some have one."""
        if not isinstance(self.scorer, Embedder):
            raise AttributeError(f"The model {self.name} has no vectors, so it can't embed.")
        return self.scorer.embed

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a saved model, which `samesense.load` and `--model` take.

        Args:
            folder: A new or empty folder, or one that holds an earlier saved model.
        """
        self.saved.write(Path(folder))

    # What follows serves the jobs, the command and the service, which check their own input.

    def score_batch(self, pairs: Sequence[Pair]) -> Floats:
        """Score checked pairs, without warnings."""
        if self.learned.signals:
            comparer = self.comparer()
            return self._as_learned(pairs, comparer.scores(pairs), comparer)
        scores = score_texts(pairs, sentence_scorer(self.scorer), self.scorer)
        return self._as_learned(pairs, scores) if self.learned.steps else scores

    def explain_under(self, policy: Policy, a: str, b: str) -> Explanation:
        (explanation,) = self.explain_batch([checked_pair(a, b)], policy)
        for warning in explanation.warnings:
            warn(warning)
        return explanation

    def explain_batch(self, pairs: Sequence[Pair], policy: Policy) -> list[Explanation]:
        """Explain checked pairs, without warnings."""
        return [each.explanation for each in self.examine_batch(pairs, policy)]

    def examine_batch(self, pairs: Sequence[Pair], policy: Policy) -> list[Explained]:
        """The same, with what a ranking needs besides."""
        from samesense.compare.explaining import explain_pairs

        comparer = self.comparer(policy)
        explained = explain_pairs(comparer, pairs, self.fingerprint, self.compute)
        if self.learned.steps:
            # Aliases change the signals, and mustn't change the score.
            scores = np.array([each.score for each in explained])
            scores = self._as_learned(pairs, scores, comparer.under(Policy()))
            rescored = zip(explained, scores.tolist(), strict=True)
            return [Explained(replace(each, score=score)) for each, score in rescored]
        if not self._kind or not self._kind.scores_contradictions_low:
            return [Explained(each) for each in explained]
        return [Explained(each, comparer.contradiction(each.a, each.b)) for each in explained]

    def warning(self, a: str, b: str) -> SamesenseWarning | None:
        """Why its score for a pair can't be trusted, if there is a reason."""
        reads_others = self.any_language or self.scorer.info.languages != ("en",)
        return pair_warning(a, b, any_language=reads_others)

    def policy(self, asked: Policy) -> Policy:
        """With all that the model's labels overlook."""
        return self.comparer(asked).policy

    def comparer(self, policy: Policy | None = None) -> "Comparer":
        # Imported here, since those who only score shouldn't wait for the word lists and patterns.
        from samesense.compare.comparer import Comparer
        from samesense.compare.evidence import VerdictModel

        try:
            verdicts = VerdictModel.from_settings(self._saved.settings if self._saved else {})
        except (LookupError, TypeError, ValueError) as error:
            raise ModelError(f"The model {self.name} has a damaged verdict: {error!r}.") from error
        policy = policy or Policy()
        policy = replace(policy, ignore=policy.ignore | frozenset(self.learned.ignore))
        policy = replace(policy, languages=self._languages, neutral=self._is_neutral)
        return Comparer(self.scorer, verdicts, policy, self.symmetric, self.small_judge)

    @property
    def judge(self) -> Judge:
        """What reads claims and answers: the scorer if it can, or else the small judge."""
        return self.scorer if isinstance(self.scorer, Judge) else self.small_judge

    @cached_property
    def small_judge(self) -> Judge:
        # Imported here, since `--help` shouldn't wait for the tokenizers.
        from samesense.models.inference.model import SmallJudge

        return SmallJudge(self._saved, self.compute)

    @property
    def retriever(self) -> "Model":
        """A model with vectors, and a score quick enough to rank this one's candidates."""
        if isinstance(self.scorer, Embedder):
            return Model(self.scorer, self.name, self.compute, self._saved and base_of(self._saved))
        return _shipped_retriever(self.compute.threads)

    def _as_learned(
        self, pairs: Sequence[Pair], scores: Floats, comparer: "Comparer | None" = None
    ) -> Floats:
        """The scores of whole texts on the user's own scale. Verdicts still read the scorer's."""
        clean = ((normalise(a), normalise(b)) for a, b in pairs)
        rows = [
            row
            for row, (a, b) in enumerate(clean)
            if a and b and (a != b or not self.identical_is_five)
        ]
        wanted = [pairs[row] for row in rows if self.learned.signals]
        scores[rows] = self.learned.apply(
            scores[rows], comparer.signals(wanted) if comparer else {}
        )
        return scores.clip(0, TOP_SCORE)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._saved is None:
            return Model, (self.scorer, self.name, self.compute)
        return build, (self._saved, self.name, self.compute)

    def __repr__(self) -> str:
        return f"<samesense.Model {self.name!r} {self.fingerprint}>"


#: What a `model=` argument takes: a model, a name, a folder, a scorer, or None for the default.
ModelChoice = Model | Scorer | str | os.PathLike[str] | None


def load(
    name: str | os.PathLike[str] | Scorer = "default",
    *,
    threads: int | None = None,
    device: str = "auto",
    language: str | Iterable[str] | None = None,
) -> Model:
    """Load a model.

    Args:
        name: A str is a name from `samesense models`, else a folder. A Path is always a folder.
            A `Scorer` of your own is taken as it is.
        threads: How many score at once. By default, one for each core that the process may use.
        device: "cpu", "cuda" or "auto", with which only `accurate` takes a GPU, if there is one.
        language: The code of the texts' language, such as "de" or "es-MX", or of each one that
            they may be in. By default it is told from each text, which a short one may not show.
    """
    compute, languages = Compute(threads, device), checked_languages(language)
    model = _loaded(name, compute)
    if not languages:
        return model
    readable = model.scorer.info.languages
    unread = [code for code in languages if code.partition("-")[0] not in readable]
    if unread and not isinstance(model.scorer, Glosser):
        raise ModelError(f"The model {model.name} can't read {unread[0]!r}. {language_remedy()}")
    saved = replace(model.saved, settings={**model.saved.settings, _LANGUAGES: list(languages)})
    return Model(model.scorer, model.name, compute, saved)


def _loaded(name: object, compute: Compute) -> Model:
    if isinstance(name, Scorer):
        return Model(name, type(name).__name__, compute)
    if not isinstance(name, str | os.PathLike):
        raise InputTypeError(f"A model is a name, a folder or a Scorer, not {type(name).__name__}.")
    if isinstance(name, str) and name in registry.ENTRIES:
        return _load_named(name, compute)
    if isinstance(name, str) and not os.path.isdir(name):  # noqa: PTH112 - pathlib may raise.
        return _load_plugin(name, compute)
    given, folder = os.fspath(name), Path(name)
    # A folder called "default" mustn't pass for that model, as in an index that names it.
    given = f"./{given}" if given in registry.ENTRIES else given
    saved = SavedModel.read(folder)
    with _blaming(folder), np.errstate(all="ignore"):
        model = build(saved, given, compute)
        # Files may pass their checksums and not fit together. That shouldn't show in mid-job.
        if not all(map(math.isfinite, model.scorer.score([_TRIAL_PAIR]))):
            raise ValueError("its scores aren't numbers")
        model.score_batch([_TRIAL_PAIR] if model.learned.steps else [])
    return model


def build(saved: SavedModel, name: str, compute: Compute | None = None) -> Model:
    compute, saved = compute or Compute(), registry.with_shipped_parts(saved)
    scorer = registry.scorer_of(base_of(saved), name, compute)
    return Model(scorer, name, compute, saved)


@cache
def default_model() -> Model:
    return load()


def as_model(model: ModelChoice) -> Model:
    return default_model() if model is None else model if isinstance(model, Model) else load(model)


@cache
def _shipped_retriever(threads: int | None) -> Model:
    return load(registry.RETRIEVER, threads=threads)


def _load_named(name: str, compute: Compute) -> Model:
    entry = registry.ENTRIES[name]
    if entry.extra:
        require_extra(entry.extra, f"The model {name}")
    if entry.untrained:
        return build(entry.untrained(), name, compute)
    if not registry.is_trained(name):
        raise ModelError(f"The model {name} isn't trained yet. Run: {entry.train_command}")
    folder = entry.shipped or registry.trained_folder(name)
    saved = SavedModel.read(folder, shipped=entry.shipped is not None)
    with _blaming(folder):
        return build(saved, name, compute)


def _load_plugin(name: str, compute: Compute) -> Model:
    plugins = registry.plugins()
    if name not in plugins.names:
        names = ", ".join([*registry.ENTRIES, *sorted(plugins.names)])
        raise ModelError(
            f"{name!r} is neither a model's name nor a folder. The names are: {names}."
        )
    if not isinstance(scorer := plugins[name].load()(), Scorer):
        raise ModelError(f"The model {name} is no Scorer: it needs `info` and `score`.")
    return Model(scorer, name, compute)


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (SamesenseError, ImportError, OSError):
        raise
    except Exception as error:  # A wrong setting or array can fail in any library, in any way.
        fault = f"a file or setting is missing or wrong ({str(error)[:300]!r})"
        raise damaged(folder, fault) from error
