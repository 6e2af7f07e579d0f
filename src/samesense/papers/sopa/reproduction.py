"""`samesense reproduce sopa`: train and save the models, then make the tables and figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.ablation import Ablation
from samesense.evaluation.metrics import Floats, pearson, split_by_set
from samesense.evaluation.plots import histogram_figure, save_picture, spread_figure
from samesense.evaluation.report import System
from samesense.evaluation.sts import LabelledSet, sts_year
from samesense.models.registry import trained_folder
from samesense.models.saved import SavedModel
from samesense.papers.common.checkpoints import Checkpoints
from samesense.papers.common.data import gold_scores, training_sets
from samesense.papers.common.tables import Figures, PaperTable, Reproduction
from samesense.papers.sopa.build_knowledge import Sources, model_without_forest
from samesense.papers.sopa.experiment import (
    FEW_TREES,
    MANY_TREES,
    RUNS,
    Experiment,
    Run,
    SetMeasurer,
    with_forest,
)
from samesense.papers.sopa.measures import ALL_MEASURES, MEASURES_OF_2015, MEASURES_OF_2016
from samesense.progress import log
from samesense.resources.datasets import data_file

# The paper's figures, for sopa, sopa-100 and sopa-1000.
PUBLISHED_2 = {
    "answer-answer": (0.44901, 0.43216, 0.44893),
    "headlines": (0.62411, 0.58499, 0.59721),
    "plagiarism": (0.69109, 0.74727, 0.75936),
    "postediting": (0.79864, 0.75560, 0.76157),
    "question-question": (0.59779, 0.55310, 0.56285),
    "overall": (0.63087, 0.61321, 0.62466),
}
PUBLISHED_3 = {
    "answers-forums": (0.63331, 0.64814, 0.65398),
    "answers-students": (0.63893, 0.70356, 0.70137),
    "belief": (0.59779, 0.73149, 0.73179),
    "headlines": (0.81666, 0.8247, 0.82376),
    "images": (0.81768, 0.84109, 0.84237),
    "overall": (0.68232, 0.74976, 0.75065),
}
# 100 trees, 1,000 trees
PUBLISHED_4 = {
    "answer-answer": (0.40169, 0.39145),
    "headlines": (0.50688, 0.50928),
    "plagiarism": (0.70305, 0.70814),
    "postediting": (0.6669, 0.66366),
    "question-question": (0.37848, 0.39587),
}
# A row for each measure, and a column for each set of Table 2.
PUBLISHED_5 = (
    (-0.01, -0.02, 0.02, 0.00, 0.02),
    (0.01, -0.04, 0.02, -0.01, 0.02),
    (0.00, -0.03, -0.02, 0.01, -0.01),
    (0.00, 0.00, 0.01, 0.00, -0.01),
    (0.02, 0.00, 0.01, 0.00, -0.02),
    (0.02, 0.00, 0.00, 0.00, 0.00),
    (0.01, 0.02, 0.00, 0.00, 0.01),
    (0.00, 0.01, -0.01, 0.00, 0.01),
    (0.00, 0.00, 0.02, 0.00, 0.02),
    (0.01, -0.02, -0.02, 0.00, -0.01),
    (0.01, -0.02, -0.01, -0.01, 0.01),
    (0.00, -0.01, 0.00, 0.00, -0.02),
    (0.01, 0.01, -0.01, -0.01, -0.01),
    (0.00, 0.01, 0.00, 0.01, 0.01),
    (0.00, -0.04, -0.01, 0.00, -0.05),
    (0.01, -0.01, 0.01, 0.02, -0.00),
    (0.01, 0.00, 0.01, 0.01, 0.03),
    (0.01, 0.01, -0.01, 0.01, -0.04),
    (0.02, 0.01, 0.01, 0.01, 0.01),
    (0.01, -0.03, 0.00, 0.00, -0.01),
    (0.01, 0.00, -0.02, 0.00, 0.02),
    (0.02, 0.01, 0.00, 0.00, 0.02),
    (0.00, -0.02, 0.03, 0.00, 0.02),
)
_NUMBERED = {name: f"{number:>2} {name}" for number, name in enumerate(ALL_MEASURES, 1)}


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
    made = [table_2(final), table_3(development), table_4(final)]
    log.info("Leaving out each measure in turn")
    ablations = {"2015": development.ablation(), "2016": final.ablation()}
    log.info("Rerunning without the harmful measures")
    made += [
        table_5(final, ablations["2016"]),
        reruns(final, ablations),
        agreement_with_authors(development),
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


def table_2(final: Experiment) -> PaperTable:
    note = "Trained on 2012-2015. The published runs appear to have had 2015's labels set to 0."
    return _results("Table 2. Pearson r on STS 2016", final, RUNS, PUBLISHED_2, note)


def table_3(development: Experiment) -> PaperTable:
    note = (
        "Trained on 2012-2014. The published belief figure for sopa is a misprint for 0.7239, and "
        "the published overall figures aren't weighted means; those are 0.738, 0.765 and 0.765."
    )
    return _results("Table 3. Pearson r on STS 2015", development, RUNS, PUBLISHED_3, note)


def table_4(final: Experiment) -> PaperTable:
    title = "Table 4. STS 2016 with only the align-and-differentiate measures, 17-23"
    return _results(title, final, _both_sizes(MEASURES_OF_2016), PUBLISHED_4)


def table_5(final: Experiment, ablation: Ablation) -> PaperTable:
    rows = zip(_NUMBERED.values(), PUBLISHED_5, strict=True)
    return PaperTable(
        "Table 5. Loss of Pearson r on STS 2016 when sopa-100 lacks a measure",
        "measure",
        _set_names(final),
        {_NUMBERED[name]: losses for name, losses in ablation.losses.items()},
        {name: [*losses, None] for name, losses in rows},
        "A measure with a negative overall loss counts as harmful, though small losses are mostly "
        "the chance of one forest. The paper gives two decimals.",
        decimals=3,
    )


def reruns(final: Experiment, ablations: Mapping[str, Ablation]) -> PaperTable:
    """`ablations` are named by the sets that they were measured on."""
    runs: dict[str, Run] = {}
    notes = []
    for source, ablation in ablations.items():
        kept = [name for name in ALL_MEASURES if name not in ablation.harmful] or ALL_MEASURES
        runs |= {f"by {source}, {size}": run for size, run in _both_sizes(kept).items()}
        left_out = [str(n) for n, name in enumerate(ALL_MEASURES, 1) if name not in kept]
        notes.append(f"The ablation on {source} leaves out: {', '.join(left_out) or 'none'}.")
    notes.append("Choosing on 2016, as the paper did, flatters the result; no saved model does so.")
    return _results("STS 2016 without the harmful measures", final, runs, {}, " ".join(notes))


def agreement_with_authors(development: Experiment) -> PaperTable:
    theirs = np.concatenate([authors_measures(each) for each in development.test])
    gold = gold_scores(development.test)
    rows: dict[str, list[float | None]] = {}
    for column, name in enumerate(ALL_MEASURES):
        ours = development.test_rows[:, column]
        rows[_NUMBERED[name]] = [None, pearson(ours, gold), None]
        if name in MEASURES_OF_2015:
            rows[_NUMBERED[name]][::2] = [pearson(theirs[:, column], x) for x in (ours, gold)]
    title = f"Each measure's Pearson r over the {len(gold):,} scored pairs of STS 2015"
    columns = ["ours with authors'", "ours with gold", "authors' with gold"]
    return PaperTable(title, "measure", columns, rows, {}, decimals=3)


def authors_measures(labelled: LabelledSet) -> Floats:
    """The authors' stored values of measures 1 to 16, for a 2015 set's scored pairs."""
    lines = data_file(f"sopa-authors/features-2015/{labelled.name}.dat").read_bytes().splitlines()
    return np.array(
        [
            [float(field.partition(b":")[2]) for field in line.split()[1:]]
            for line, (gold, _, _) in zip(lines, labelled.rows, strict=True)
            if gold is not None
        ]
    )


def _both_sizes(measures: Sequence[str]) -> dict[str, Run]:
    return {f"{trees:,} trees": Run(measures, trees) for trees in (FEW_TREES, MANY_TREES)}


def _set_names(experiment: Experiment) -> list[str]:
    return [*(each.name for each in experiment.test), "overall"]


def _results(
    title: str, experiment: Experiment, runs: Mapping[str, Run], printed: Figures, note: str = ""
) -> PaperTable:
    by_set = zip(*(experiment.pearsons(run) for run in runs.values()), strict=True)
    ours = dict(zip(_set_names(experiment), by_set, strict=True))
    return PaperTable(title, "set", list(runs), ours, printed, note)
