"""Fitting each of the paper's scorers to some rows of the pair table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.svm import LinearSVR

from samesense.evaluation.metrics import pearson_by_set
from samesense.models.protocols import TOP_SCORE
from samesense.papers.common.checkpoints import Checkpoints, digest
from samesense.papers.samsung import model, regressions
from samesense.papers.samsung.bigru import BiGru
from samesense.papers.samsung.data import REFERENCE_SHARE
from samesense.papers.samsung.pair_table import PairTable, Rows, Variant
from samesense.papers.samsung.regressions import Scores, linear_scores
from samesense.papers.samsung.train_bigru import GruSettings, SentencePair, train_bigru
from samesense.papers.samsung.word_space import Arrays

AE, EN1, EN2 = "samsung-ae", "samsung-en1", "samsung-en2"
# Section 2.3: the members learn from this share, and the ensemble from the rest.
_MEMBERS_SHARE = 0.75
# The larger a feature's values, the less its weight is penalised.
_BAG_SCALE = 4.5
# The paper gives neither. Chosen on STS 2012-2015, leaving out one source at a time.
_COST, _EPSILON = 0.001, 0.2
# A feature that varies less than this is constant, and is left unscaled.
_LEAST_SPREAD = 1e-9


@dataclass(frozen=True)
class Fitted:
    kind: str
    # What fitting adds to a saved model, by file name.
    files: Mapping[str, Arrays]
    raw_scores: Callable[[Rows], Scores]

    def scores(self, rows: Rows) -> Scores:
        """What the saved model would give."""
        return np.where(rows.identical, TOP_SCORE, self.raw_scores(rows))

    def pearsons(self, rows: Rows) -> list[float]:
        """For each set, then their weighted mean."""
        scores = self.scores(rows)
        by_set = [scores[rows.sets == name] for name in rows.set_names]
        return pearson_by_set(np.concatenate(by_set), rows.gold_by_set)


@dataclass(frozen=True)
class Fitter:
    table: PairTable
    # The matrix of the final autoencoder model.
    variant: Variant
    gru: GruSettings
    checkpoints: Checkpoints

    def aligner(self) -> Fitted:
        return Fitted(model.ALIGNER, {}, lambda r: TOP_SCORE * self.table.column("aligner", r))

    def modified_aligner(self) -> Fitted:
        return Fitted(model.MODIFIED, {}, lambda r: TOP_SCORE * self.table.column("modified", r))

    def corrected_aligner(self, training: Rows) -> Fitted:
        features, bags = self.table.column("corrected", training), self.table.bags(training)
        svr = dict(fit_svr(training, features, bags * _BAG_SCALE))
        svr["other_weights"] = svr["other_weights"] * _BAG_SCALE

        def scores(rows: Rows) -> Scores:
            term = regressions.bag_term(svr, self.table.bags(rows))
            return linear_scores(svr, self.table.column("corrected", rows), term)

        return Fitted(model.CORRECTED, {model.CORRECTED_FILE: svr}, scores)

    def autoencoder(
        self, training: Rows, variant: Variant | None = None, *, extras: bool = True
    ) -> Fitted:
        """Without `extras`, the regression sees the pooled matrix alone, as in Table 1."""
        name = (variant or self.variant).name

        def features(rows: Rows) -> Scores:
            return self.table.column(f"extras {name}", rows)[:, : None if extras else 0]

        pooled = self.table.column(f"pooled {name}", training)
        # Equation 9's μ and σ come from all training cells: each matrix's own would erase distance.
        svr = {"mean": np.array(pooled.mean()), "deviation": np.array(pooled.std())}
        svr |= fit_svr(training, features(training), regressions.cell_features(svr, pooled))

        def scores(rows: Rows) -> Scores:
            term = regressions.matrix_term(svr, self.table.column(f"pooled {name}", rows))
            return linear_scores(svr, features(rows), term)

        return Fitted(model.AUTOENCODER, {model.AUTOENCODER_FILE: svr}, scores)

    def bigru(self, training: Rows) -> Fitted:
        stage = f"bigru {digest(training.gold.tolist())}"
        kept = self.checkpoints.depending_on(gru=asdict(self.gru), pairs=training.places.tolist())
        weights = kept.arrays(
            stage,
            lambda: train_bigru(
                self._sentences(training), training.gold, self.gru, kept.seed(stage)
            ),
        )
        network = BiGru(weights)

        def scores(rows: Rows) -> Scores:
            return kept.array(
                f"{stage} on {digest(rows.places.tolist())}",
                lambda: np.array(
                    [network.score(a.vectors, b.vectors) for a, b in self._sentences(rows)]
                ),
            )

        return Fitted(model.BIGRU, {model.BIGRU_FILE: weights}, scores)

    def ensemble(self, training: Rows) -> Fitted:
        first, rest = self.stacking_split(training)
        members = [
            self.modified_aligner(),
            self.bigru(first),
            self.autoencoder(first),
            self.corrected_aligner(first),
        ]

        def features(rows: Rows) -> Scores:
            return np.column_stack([member.raw_scores(rows) for member in members])

        # Members that learn words look better on their training domains than they are on others.
        # A penalty that grows with the data keeps their weights close to each other.
        svr = fit_svr(rest, features(rest), np.empty((len(rest), 0)), cost=1 / len(rest))
        files = {name: arrays for member in members for name, arrays in member.files.items()}
        files[model.ENSEMBLE_FILE] = svr
        return Fitted(model.ENSEMBLE, files, lambda rows: linear_scores(svr, features(rows)))

    def stacking_split(self, rows: Rows) -> tuple[Rows, Rows]:
        """Rows that share a sentence stay together, or the ensemble would reward remembering."""
        groups = self.table.groups(rows)
        ranks = np.random.default_rng(self.checkpoints.seed("split")).permutation(groups.max() + 1)
        order, cut = np.argsort(ranks[groups], kind="stable"), int(_MEMBERS_SHARE * len(rows))
        return rows[order[:cut]], rows[order[cut:]]

    def _sentences(self, rows: Rows) -> list[SentencePair]:
        return [(c.a, c.b) for c in map(self.table.comparisons.__getitem__, rows.places)]


def fit_all(fit: Fitter, training: Rows) -> dict[str, Fitted]:
    """Every scorer but EN2, under the name that it loads by."""
    return {
        "aligner": fit.aligner(),
        "aligner-modified": fit.modified_aligner(),
        "aligner-corrected": fit.corrected_aligner(training),
        "bigru": fit.bigru(training),
        AE: fit.autoencoder(training),
        EN1: fit.ensemble(training),
    }


@dataclass(frozen=True)
class ReferenceScores:
    """Run EN2 (section 3) is whichever of these has the higher r on the reference sets."""

    autoencoder: float
    ensemble: float

    @property
    def ensemble_wins(self) -> bool:
        return self.ensemble >= self.autoencoder


def split_reference(fit: Fitter, rows: Rows, names: Iterable[str]) -> tuple[Rows, Rows]:
    """The rows to train on, and a sample of each named set, which is the same in every call."""
    held_out = np.zeros(len(rows), dtype=bool)
    for name in names:
        members = np.flatnonzero(rows.sets == name)
        random = np.random.default_rng(fit.checkpoints.seed(f"reference {name}"))
        held_out[random.permutation(members)[: round(REFERENCE_SHARE * len(members))]] = True
    return rows[~held_out], rows[held_out]


def reference_scores(fit: Fitter, rows: Rows, reference_sets: Iterable[str]) -> ReferenceScores:
    training, reference = split_reference(fit, rows, reference_sets)
    both = fit.autoencoder(training), fit.ensemble(training)
    return ReferenceScores(*(run.pearsons(reference)[-1] for run in both))


def fit_svr(
    rows: Rows,
    features: NDArray[np.float64],
    other: NDArray[np.float64] | sparse.csr_matrix,
    *,
    cost: float = _COST,
) -> Arrays:
    """`weights` for the features, which are standardised here; `other_weights`; and `bias`.

    Each set's means are taken out first. Sets were labelled on different scales, and the official
    metric compares pairs only within a set, so what tells sets apart must not be learnt.
    """
    spread = features.std(axis=0)
    spread[spread < _LEAST_SPREAD] = 1
    design = _centred(features / spread, rows)
    if sparse.issparse(other):
        design = sparse.hstack([design, other], format="csr")
    else:
        design = np.hstack([design, _centred(other, rows)])
    svr = LinearSVR(C=cost, epsilon=_EPSILON, loss="squared_epsilon_insensitive", dual=False)
    svr.fit(design, _centred(rows.gold, rows), sample_weight=rows.weights)
    weights, other_weights = np.split(svr.coef_, [len(spread)])
    # Section 2.3's rescaling: the line from the raw output to the 0-5 scale.
    raw = features @ (weights / spread) + other @ other_weights
    (slope, bias), *_ = np.linalg.lstsq(np.column_stack([raw, np.ones(len(raw))]), rows.gold, None)
    return {
        "weights": slope * weights / spread,
        "other_weights": slope * other_weights,
        "bias": np.array(bias),
    }


def _centred(values: NDArray[np.float64], rows: Rows) -> NDArray[np.float64]:
    centred = values.astype(np.float64)
    for name in rows.set_names:
        centred[rows.sets == name] -= values[rows.sets == name].mean(axis=0)
    return centred
