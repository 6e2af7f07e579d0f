"""`samesense reproduce samsung`: train every model, and measure each of the paper's tables."""

from collections.abc import Mapping
from pathlib import Path

from samesense.evaluation.alignment import link_scores
from samesense.evaluation.metrics import with_weighted_mean
from samesense.models.registry import trained_folder
from samesense.papers.common.aligner import align
from samesense.papers.common.parsing import cached_parses, parse_tokenised
from samesense.papers.common.tables import Figures, PaperTable, Reproduction
from samesense.papers.samsung.autoencoder import MatrixOptions
from samesense.papers.samsung.data import DOMAIN_TRAINING_SETS, REFERENCE_SETS, Data
from samesense.papers.samsung.experiment import Experiment, Recipe
from samesense.papers.samsung.fitting import (
    AE,
    EN1,
    EN2,
    Fitted,
    Fitter,
    ReferenceScores,
    fit_all,
    reference_scores,
)
from samesense.papers.samsung.pair_table import Rows, Variant
from samesense.progress import log

# The paper's figures. Sets are in alphabetical order, and the weighted mean comes last.
PUBLISHED_1 = {
    "RAE": (0.4724, 0.7066, 0.6109, 0.7060, 0.7469, 0.6753),
    "RAE with WordNet": (0.4916, 0.7185, 0.6002, 0.7115, 0.7797, 0.6889),
    "RAE with propagation": (0.5404, 0.7085, 0.6418, 0.7114, 0.7952, 0.7016),
    "Final RAE": (0.6836, 0.7679, 0.7517, 0.8315, 0.8625, 0.7949),
}
PUBLISHED_3 = {
    "RAE (AE)": (0.6577, 0.8180, 0.8129, 0.7885, 0.5867, 0.7357),
    "Ensemble (EN1)": (0.6924, 0.8275, 0.8414, 0.8352, 0.6870, 0.7781),
    "Merged (EN2)": (0.6924, 0.8275, 0.8129, 0.8352, 0.5867, 0.7547),
}
PUBLISHED_4 = {
    "RAE (AE)": (0.6836, 0.7747, 0.7517, 0.8363, 0.8625, 0.7949),
    "Modified aligner": (0.6725, 0.7715, 0.7282, 0.8223, 0.8478, 0.7854),
    "BiGRU": (0.5424, 0.5925, 0.5917, 0.7947, 0.8588, 0.7032),
    "Ensemble (EN1)": (0.6489, 0.7664, 0.7549, 0.8540, 0.8884, 0.8027),
    "Merged (EN2)": (0.6836, 0.7747, 0.7549, 0.8540, 0.8884, 0.8091),
    "DLS@CU": (0.7390, 0.7725, 0.7491, 0.8250, 0.8644, 0.8015),
}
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


def reproduce(data: Data, recipe: Recipe) -> Reproduction:
    with cached_parses():
        experiment = Experiment(data, recipe, [variant for variant, _ in ABLATIONS.values()])
        fit, rows = experiment.fit, experiment.rows
        earlier, of_2015 = rows(data.before_2015), rows(data.of_2015)
        known, of_2016 = rows([*data.before_2015, *data.of_2015]), rows(data.of_2016)

        log.info("Fitting the general models to 2012-2015")
        general = fit_all(fit, known)
        references = {"general": reference_scores(fit, known, REFERENCE_SETS.values())}
        general[EN2] = general[EN1 if references["general"].ensemble_wins else AE]
        models = save_models(experiment, general, known)

        log.info("Fitting each domain's models")
        for domain, names in DOMAIN_TRAINING_SETS.items():
            references[domain] = reference_scores(fit, known.of(*names), [REFERENCE_SETS[domain]])
        by_domain = table_3(fit, known, of_2016, references)

        log.info("Fitting the 2015 models to 2012-2014")
        on_2015 = measured(fit_all(fit, earlier), of_2015)
        on_2016 = measured(general, of_2016)
        made = [
            table_1(experiment, earlier, of_2015),
            by_domain,
            table_4(on_2015, of_2015),
            general_table(on_2016, of_2016),
            reference_table(references),
            values_table(experiment, on_2015, on_2016),
            alignment_table(experiment),
        ]
    return Reproduction(made, models)


def save_models(
    experiment: Experiment, models: Mapping[str, Fitted], training: Rows
) -> dict[str, Path]:
    """Leave each model that was trained where it loads by name."""
    folders = {name: trained_folder(name) for name, fitted in models.items() if fitted.files}
    for name, folder in folders.items():
        experiment.saved(models[name], training).write(folder)
    return folders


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
    return _table(title, test, measured(models, test), PUBLISHED_1, note)


def table_3(
    fit: Fitter, known: Rows, test: Rows, references: Mapping[str, ReferenceScores]
) -> PaperTable:
    autoencoder, ensemble, merged = [], [], []
    for domain in test.set_names:
        training = known.of(*DOMAIN_TRAINING_SETS[domain])
        autoencoder.append(fit.autoencoder(training).pearsons(test.of(domain))[0])
        ensemble.append(fit.ensemble(training).pearsons(test.of(domain))[0])
        merged.append(ensemble[-1] if references[domain].ensemble_wins else autoencoder[-1])
    figures = (with_weighted_mean(run, test.gold_by_set) for run in (autoencoder, ensemble, merged))
    ours = dict(zip(PUBLISHED_3, figures, strict=True))
    return _table("Table 3, each domain's own models on STS 2016", test, ours, PUBLISHED_3)


def table_4(on_2015: Mapping[str, list[float]], test: Rows) -> PaperTable:
    ours = {row: on_2015[name] for name, row in _TABLE_4_NAMES.items()}
    better = list(map(max, on_2015[AE][:-1], on_2015[EN1][:-1]))
    ours["Merged (EN2)"] = with_weighted_mean(better, test.gold_by_set)
    note = "As in the paper, the merged row takes each column's better run: it is an upper bound."
    return _table("Table 4, STS 2015", test, ours, PUBLISHED_4, note)


def reference_table(references: Mapping[str, ReferenceScores]) -> PaperTable:
    ours = {name: [each.autoencoder, each.ensemble] for name, each in references.items()}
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
