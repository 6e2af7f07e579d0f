"""The paper's Tables 1, 3 and 4, and our own further tables."""

from collections.abc import Mapping

from samesense.evaluation.alignment import link_scores
from samesense.evaluation.metrics import with_weighted_mean
from samesense.papers.common.aligner import align
from samesense.papers.common.parsing import parse_tokenised
from samesense.papers.common.tables import Figures, PaperTable
from samesense.papers.samsung import published
from samesense.papers.samsung.data import DOMAIN_TRAINING_SETS
from samesense.papers.samsung.experiment import Experiment
from samesense.papers.samsung.fitting import AE, EN1, Fitted, Fitter, fit_all
from samesense.papers.samsung.merging import Contest
from samesense.papers.samsung.options import MatrixOptions
from samesense.papers.samsung.pair_table import Rows, Variant
from samesense.progress import log

# A row's name: its matrix, and whether the twelve features join it.
ABLATIONS = {
    "RAE": (Variant(MatrixOptions("none")), False),
    "RAE with WordNet": (Variant(MatrixOptions("words")), False),
    "RAE with propagation": (Variant(MatrixOptions()), False),
    "Final RAE": (Variant(MatrixOptions()), True),
    "Untrained RAE": (Variant(MatrixOptions("none"), trained=False), False),
    "Final, untrained RAE": (Variant(MatrixOptions(), trained=False), True),
    "Final, equation 6": (Variant(MatrixOptions("refine")), True),
    "Final, penalising nouns": (Variant(MatrixOptions(out_of_context="nouns")), True),
    "Final, penalising all": (Variant(MatrixOptions(out_of_context="all")), True),
}
_TABLE_4_NAMES = {
    AE: "RAE (AE)",
    "aligner": "Basic aligner",
    "aligner-modified": "Modified aligner",
    "aligner-corrected": "Corrected aligner",
    "bigru": "BiGRU",
    EN1: "Ensemble (EN1)",
}


def measured(models: Mapping[str, Fitted], test: Rows) -> dict[str, list[float]]:
    return {name: fitted.pearsons(test) for name, fitted in models.items()}


def general_table(on_2016: Mapping[str, list[float]], test: Rows) -> PaperTable:
    return _table("General models on STS 2016", test, on_2016, {})


def table_1(experiment: Experiment, training: Rows, test: Rows) -> PaperTable:
    models = {
        name: experiment.fit.autoencoder(training, variant, extras=extras)
        for name, (variant, extras) in ABLATIONS.items()
    }
    errors = experiment.autoencoder["errors"]
    note = (
        f"In {len(errors) - 1} epochs, the autoencoder's held-out error for each decoded word "
        f"went from {errors[0]:.4f} to {errors.min():.4f}."
    )
    title = "Table 1, the autoencoder's parts on STS 2015"
    return _table(title, test, measured(models, test), published.TABLE_1, note)


def table_3(fit: Fitter, known: Rows, test: Rows, contests: Mapping[str, Contest]) -> PaperTable:
    autoencoder, ensemble, merged = [], [], []
    for domain in test.set_names:
        training = known.of(*DOMAIN_TRAINING_SETS[domain])
        autoencoder.append(fit.autoencoder(training).pearsons(test.of(domain))[0])
        ensemble.append(fit.ensemble(training).pearsons(test.of(domain))[0])
        merged.append(ensemble[-1] if contests[domain].ensemble_wins else autoencoder[-1])
    figures = (with_weighted_mean(run, test.gold_by_set) for run in (autoencoder, ensemble, merged))
    ours = dict(zip(published.TABLE_3, figures, strict=True))
    return _table("Table 3, each domain's own models on STS 2016", test, ours, published.TABLE_3)


def table_4(on_2015: Mapping[str, list[float]], test: Rows) -> PaperTable:
    ours = {row: on_2015[name] for name, row in _TABLE_4_NAMES.items()}
    better = list(map(max, on_2015[AE][:-1], on_2015[EN1][:-1]))
    ours["Merged (EN2)"] = with_weighted_mean(better, test.gold_by_set)
    note = "As in the paper, the merged row takes each column's better run: it is an upper bound."
    return _table("Table 4, STS 2015", test, ours, published.TABLE_4, note)


def reference_table(contests: Mapping[str, Contest]) -> PaperTable:
    ours = {name: [each.autoencoder, each.ensemble] for name, each in contests.items()}
    return PaperTable("Reference sets, which choose EN2", "Model of", ["AE", "EN1"], ours, {})


def values_table(
    experiment: Experiment, on_2015: Mapping[str, list[float]], on_2016: Mapping[str, list[float]]
) -> PaperTable:
    log.info("Fitting again without unified values")
    data, rows = experiment.data, experiment.rows
    as_written = [
        measured(fit_all(experiment.fit, rows(training, unified=False)), rows(test, unified=False))
        for training, test in (
            (data.before_2015, data.of_2015),
            ([*data.before_2015, *data.of_2015], data.of_2016),
        )
    ]
    runs = (as_written[0], on_2015, as_written[1], on_2016)
    ours = {name: [run[name][-1] for run in runs] for name in on_2015}
    columns = ["2015 as written", "2015 unified", "2016 as written", "2016 unified"]
    return PaperTable("Numbers, dates and units in one form", "Model", columns, ours, {})


def alignment_table(experiment: Experiment) -> PaperTable:
    pairs = experiment.data.alignments
    a, b = parse_tokenised(p.a for p in pairs), parse_tokenised(p.b for p in pairs)
    links = [align(x, y, experiment.paraphrases) for x, y in zip(a, b, strict=True)]
    ours = {
        name: [scores.precision, scores.recall, scores.f1]
        for name, different in (("All", False), ("Between different words", True))
        for scores in [link_scores(pairs, links, different_words_only=different)]
    }
    title = "The aligner on the Edinburgh corpus's test part"
    return PaperTable(title, "Links", ["precision", "recall", "F1"], ours, {})


def _table(title: str, test: Rows, ours: Figures, paper: Figures, note: str = "") -> PaperTable:
    columns = [name.rpartition("/")[2] for name in test.set_names]
    return PaperTable(title, "Model", [*columns, "weighted mean"], ours, paper, note)
