"""The paper's Tables 2 to 5, the rerun without harmful measures, and the check of each measure."""

from collections.abc import Mapping, Sequence

import numpy as np

from samesense.evaluation.ablation import Ablation
from samesense.evaluation.metrics import Floats, pearson
from samesense.evaluation.sts import LabelledSet
from samesense.papers.common.sts_sets import gold_scores
from samesense.papers.common.tables import Figures, PaperTable
from samesense.papers.sopa import published
from samesense.papers.sopa.experiment import FEW_TREES, MANY_TREES, RUNS, Experiment, Run
from samesense.papers.sopa.measures import ALL_MEASURES, MEASURES_OF_2015, MEASURES_OF_2016
from samesense.resources.datasets import data_file

_NUMBERED = {name: f"{number:>2} {name}" for number, name in enumerate(ALL_MEASURES, 1)}


def table_2(final: Experiment) -> PaperTable:
    note = "Trained on 2012-2015. The published runs appear to have had 2015's labels set to 0."
    return _results("Table 2. Pearson r on STS 2016", final, RUNS, published.TABLE_2, note)


def table_3(development: Experiment) -> PaperTable:
    note = (
        "Trained on 2012-2014. The published belief figure for sopa is a misprint for 0.7239, and "
        "the published overall figures aren't weighted means; those are 0.738, 0.765 and 0.765."
    )
    return _results("Table 3. Pearson r on STS 2015", development, RUNS, published.TABLE_3, note)


def table_4(final: Experiment) -> PaperTable:
    title = "Table 4. STS 2016 with only the align-and-differentiate measures, 17-23"
    return _results(title, final, _both_sizes(MEASURES_OF_2016), published.TABLE_4)


def table_5(final: Experiment, ablation: Ablation) -> PaperTable:
    rows = zip(_NUMBERED.values(), published.TABLE_5, strict=True)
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
