"""`samesense reproduce samsung`: train every model, and measure each of the paper's tables."""

from collections.abc import Mapping
from pathlib import Path

from samesense.evaluation.alignment import link_scores
from samesense.models.papers.aligner import align
from samesense.models.papers.parsing import parse_tokenised
from samesense.models.registry import trained_folder
from samesense.models.samsung.options import MatrixOptions
from samesense.progress import log
from samesense.training.papers.outcome import Reproduction
from samesense.training.papers.parse_cache import cached_parses
from samesense.training.papers.tables import Figures, PaperTable
from samesense.training.samsung import published
from samesense.training.samsung.data import DOMAIN_TRAINING_SETS, REFERENCE_SETS, Data
from samesense.training.samsung.experiment import Experiment, Recipe
from samesense.training.samsung.fitting import Fitted, Fitter
from samesense.training.samsung.merging import Contest, contest, correlations, with_mean
from samesense.training.samsung.pair_table import Rows, Variant

_AE, _EN1, _EN2 = "samsung-ae", "samsung-en1", "samsung-en2"
# A row's name: its matrix, and whether the twelve features join it.
_ABLATIONS = {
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
    _AE: "RAE (AE)",
    "aligner": "Basic aligner",
    "aligner-modified": "Modified aligner",
    "aligner-corrected": "Corrected aligner",
    "bigru": "BiGRU",
    _EN1: "Ensemble (EN1)",
}


def reproduce(data: Data, recipe: Recipe) -> Reproduction:
    with cached_parses():
        experiment = Experiment(data, recipe, [variant for variant, _ in _ABLATIONS.values()])
        fit, rows = experiment.fit, experiment.rows
        earlier, of_2015 = rows(data.before_2015), rows(data.of_2015)
        known, of_2016 = rows([*data.before_2015, *data.of_2015]), rows(data.of_2016)

        log.info("Fitting the general models to 2012-2015")
        general = fit_all(fit, known)
        contests = {"general": contest(fit, known, REFERENCE_SETS.values())}
        general[_EN2] = general[_EN1 if contests["general"].ensemble_wins else _AE]
        models = save_models(experiment, general, known)

        log.info("Fitting each domain's models")
        for domain, names in DOMAIN_TRAINING_SETS.items():
            contests[domain] = contest(fit, known.of(*names), [REFERENCE_SETS[domain]])
        table_3 = _table_3(fit, known, of_2016, contests)

        log.info("Fitting the 2015 models to 2012-2014")
        on_2015 = _measured(fit_all(fit, earlier), of_2015)
        on_2016 = _measured(general, of_2016)
        tables = [
            _table_1(experiment, earlier, of_2015),
            table_3,
            _table_4(on_2015, of_2015),
            _table("General models on STS 2016", of_2016, on_2016, {}),
            _reference_table(contests),
            _values_table(experiment, on_2015, on_2016),
            _alignment_table(experiment),
        ]
    return Reproduction(tables, models)


def fit_all(fit: Fitter, training: Rows) -> dict[str, Fitted]:
    return {
        "aligner": fit.aligner(),
        "aligner-modified": fit.modified_aligner(),
        "aligner-corrected": fit.corrected_aligner(training),
        "bigru": fit.bigru(training),
        _AE: fit.autoencoder(training),
        _EN1: fit.ensemble(training),
    }


def save_models(
    experiment: Experiment, models: Mapping[str, Fitted], training: Rows
) -> dict[str, Path]:
    """Leave each model that was trained where it loads by name."""
    folders = {name: trained_folder(name) for name, fitted in models.items() if fitted.files}
    for name, folder in folders.items():
        experiment.saved(models[name], training).write(folder)
    return folders


def _measured(models: Mapping[str, Fitted], test: Rows) -> dict[str, list[float]]:
    return {name: correlations(fitted, test) for name, fitted in models.items()}


def _table(title: str, test: Rows, ours: Figures, paper: Figures, note: str = "") -> PaperTable:
    columns = [name.rpartition("/")[2] for name in test.set_names]
    return PaperTable(title, "Model", [*columns, "weighted mean"], ours, paper, note)


def _table_1(experiment: Experiment, training: Rows, test: Rows) -> PaperTable:
    models = {
        name: experiment.fit.autoencoder(training, variant, extras=extras)
        for name, (variant, extras) in _ABLATIONS.items()
    }
    errors = experiment.autoencoder["errors"]
    note = (
        f"In {len(errors) - 1} epochs, the autoencoder's held-out error for each decoded word "
        f"went from {errors[0]:.4f} to {errors.min():.4f}."
    )
    title = "Table 1, the autoencoder's parts on STS 2015"
    return _table(title, test, _measured(models, test), published.TABLE_1, note)


def _table_3(fit: Fitter, known: Rows, test: Rows, contests: Mapping[str, Contest]) -> PaperTable:
    autoencoder, ensemble, merged = [], [], []
    for domain in test.set_names:
        training = known.of(*DOMAIN_TRAINING_SETS[domain])
        autoencoder.append(correlations(fit.autoencoder(training), test.of(domain))[0])
        ensemble.append(correlations(fit.ensemble(training), test.of(domain))[0])
        merged.append(ensemble[-1] if contests[domain].ensemble_wins else autoencoder[-1])
    figures = (with_mean(run, test) for run in (autoencoder, ensemble, merged))
    ours = dict(zip(published.TABLE_3, figures, strict=True))
    return _table("Table 3, each domain's own models on STS 2016", test, ours, published.TABLE_3)


def _table_4(measured: Mapping[str, list[float]], test: Rows) -> PaperTable:
    ours = {row: measured[name] for name, row in _TABLE_4_NAMES.items()}
    better = list(map(max, measured[_AE][:-1], measured[_EN1][:-1]))
    ours["Merged (EN2)"] = with_mean(better, test)
    note = "As in the paper, the merged row takes each column's better run: it is an upper bound."
    return _table("Table 4, STS 2015", test, ours, published.TABLE_4, note)


def _reference_table(contests: Mapping[str, Contest]) -> PaperTable:
    ours = {name: [each.autoencoder, each.ensemble] for name, each in contests.items()}
    return PaperTable("Reference sets, which choose EN2", "Model of", ["AE", "EN1"], ours, {})


def _values_table(
    experiment: Experiment, on_2015: Mapping[str, list[float]], on_2016: Mapping[str, list[float]]
) -> PaperTable:
    log.info("Fitting again without unified values")
    data, rows = experiment.data, experiment.rows
    as_written = [
        _measured(fit_all(experiment.fit, rows(training, unified=False)), rows(test, unified=False))
        for training, test in (
            (data.before_2015, data.of_2015),
            ([*data.before_2015, *data.of_2015], data.of_2016),
        )
    ]
    runs = (as_written[0], on_2015, as_written[1], on_2016)
    ours = {name: [run[name][-1] for run in runs] for name in on_2015}
    columns = ["2015 as written", "2015 unified", "2016 as written", "2016 unified"]
    return PaperTable("Numbers, dates and units in one form", "Model", columns, ours, {})


def _alignment_table(experiment: Experiment) -> PaperTable:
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
