"""The whole reproduction: measure, train, save the models, then make the tables and figures."""

from pathlib import Path

from samesense.errors import InputError
from samesense.evaluation.error_plots import histogram_figure, spread_figure
from samesense.evaluation.metrics import split_by_set
from samesense.evaluation.pictures import save_picture
from samesense.evaluation.report import System
from samesense.evaluation.sts import sts_year
from samesense.models.registry import trained_folder
from samesense.models.saved import SavedModel
from samesense.papers.common.checkpoints import Checkpoints
from samesense.papers.common.outcome import Reproduction
from samesense.papers.common.sts_sets import training_sets
from samesense.papers.sopa import tables
from samesense.papers.sopa.build_knowledge import Sources, model_without_forest
from samesense.papers.sopa.experiment import RUNS, Experiment
from samesense.papers.sopa.forests import with_forest
from samesense.papers.sopa.measuring import SetMeasurer
from samesense.progress import log


def reproduce(sources: Sources, *, seed: int, figures_folder: Path) -> Reproduction:
    try:
        figures_folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Can't draw the figures in {figures_folder}: {error.strerror}. Choose another folder."
        ) from error
    checkpoints = Checkpoints.of("sopa")
    base = model_without_forest(sources, checkpoints)
    measurer = SetMeasurer(base, checkpoints)
    development = Experiment(training_sets(before=2015), sts_year(2015), measurer, seed)
    final = Experiment(training_sets(before=2016), sts_year(2016), measurer, seed)

    models = {name: _save_model(name, base, final) for name in RUNS}
    figures = _draw_figures(final, figures_folder)
    log.info("Growing the forests of Tables 3 and 4")
    made = [tables.table_2(final), tables.table_3(development), tables.table_4(final)]
    log.info("Leaving out each measure in turn")
    ablations = {"2015": development.ablation(), "2016": final.ablation()}
    log.info("Rerunning without the harmful measures")
    made += [
        tables.table_5(final, ablations["2016"]),
        tables.reruns(final, ablations),
        tables.agreement_with_authors(development),
    ]
    return Reproduction(made, models, figures)


def _save_model(name: str, base: SavedModel, final: Experiment) -> Path:
    log.info("Training %s", name)
    run, seen = RUNS[name], [each.name for each in final.training]
    with_forest(base, final.forest(run), run.measures, seen).write(trained_folder(name))
    return trained_folder(name)


def _draw_figures(final: Experiment, folder: Path) -> list[Path]:
    systems = [
        System.of_predictions(name, split_by_set(final.predictions(run), final.test_gold))
        for name, run in RUNS.items()
    ]
    figures = {
        folder / "sopa-figure-1.png": histogram_figure(systems, final.test, "plagiarism"),
        folder / "sopa-figure-2.png": spread_figure(systems, final.test),
    }
    for path, figure in figures.items():
        save_picture(figure, path)
    return list(figures)
