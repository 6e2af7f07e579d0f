"""`samesense reproduce samsung`: train every model, and measure each of the paper's tables."""

from collections.abc import Mapping
from pathlib import Path

from samesense.models.registry import trained_folder
from samesense.papers.common.outcome import Reproduction
from samesense.papers.common.parse_cache import cached_parses
from samesense.papers.samsung import tables
from samesense.papers.samsung.data import DOMAIN_TRAINING_SETS, REFERENCE_SETS, Data
from samesense.papers.samsung.experiment import Experiment, Recipe
from samesense.papers.samsung.fitting import AE, EN1, EN2, Fitted, fit_all
from samesense.papers.samsung.merging import contest
from samesense.papers.samsung.pair_table import Rows
from samesense.progress import log


def reproduce(data: Data, recipe: Recipe) -> Reproduction:
    with cached_parses():
        experiment = Experiment(data, recipe, [variant for variant, _ in tables.ABLATIONS.values()])
        fit, rows = experiment.fit, experiment.rows
        earlier, of_2015 = rows(data.before_2015), rows(data.of_2015)
        known, of_2016 = rows([*data.before_2015, *data.of_2015]), rows(data.of_2016)

        log.info("Fitting the general models to 2012-2015")
        general = fit_all(fit, known)
        contests = {"general": contest(fit, known, REFERENCE_SETS.values())}
        general[EN2] = general[EN1 if contests["general"].ensemble_wins else AE]
        models = save_models(experiment, general, known)

        log.info("Fitting each domain's models")
        for domain, names in DOMAIN_TRAINING_SETS.items():
            contests[domain] = contest(fit, known.of(*names), [REFERENCE_SETS[domain]])
        table_3 = tables.table_3(fit, known, of_2016, contests)

        log.info("Fitting the 2015 models to 2012-2014")
        on_2015 = tables.measured(fit_all(fit, earlier), of_2015)
        on_2016 = tables.measured(general, of_2016)
        made = [
            tables.table_1(experiment, earlier, of_2015),
            table_3,
            tables.table_4(on_2015, of_2015),
            tables.general_table(on_2016, of_2016),
            tables.reference_table(contests),
            tables.values_table(experiment, on_2015, on_2016),
            tables.alignment_table(experiment),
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
