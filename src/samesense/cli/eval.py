"""`samesense eval`: measure models, or stored predictions, against gold scores."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from samesense.cli.eval_report import print_report
from samesense.cli.options import add_json_option
from samesense.cli.table_options import add_pair_columns, add_table_options, table_options
from samesense.cli.terminal import note, print_json
from samesense.errors import InputError
from samesense.evaluation.pictures import check_picture_path, save_picture
from samesense.evaluation.report import System, check_measurable, is_on_sts_scale, report
from samesense.evaluation.sts import YEARS, LabelledSet, sts_year
from samesense.evaluation.user_files import read_labelled_file, read_predictions
from samesense.models.base import Model
from samesense.models.registry import load


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SET|FILE", help=f"{', '.join(YEARS)}, or a file of pairs and gold scores"
    )
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        help="a model's name or folder; repeat it to compare models with the first",
    )
    parser.add_argument(
        "--predictions",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a folder with <set name>.txt, one score per line; may be repeated",
    )
    parser.add_argument(
        "--plot", type=Path, metavar="OUT", help="draw predicted against gold (.png, .svg or .pdf)"
    )
    add_json_option(parser)
    add_pair_columns(parser)
    parser.add_argument("--gold", metavar="COLUMN", help="the gold scores' column")
    add_table_options(parser)


def run(arguments: Namespace) -> int:
    if arguments.plot:
        check_picture_path(arguments.plot)
    sets = _labelled_sets(arguments)
    check_measurable(sets)
    for each in sets:
        if not is_on_sts_scale(each.gold):
            note(f"note: {each.name}'s gold scores aren't on the 0-5 scale, so MAE is left out.")
    stored = [
        System.of_predictions(str(folder), [read_predictions(folder, each) for each in sets])
        for folder in arguments.predictions
    ]
    models = [load(name) for name in arguments.model or ([] if stored else ["default"])]
    for model in models:
        _warn_if_trained_on(model, arguments.source)
    systems = [System.of_model(model, sets) for model in models] + stored

    figures = report(systems, sets)
    if arguments.json:
        print_json(figures)
    else:
        print_report(figures)
    if arguments.plot:
        from samesense.evaluation.scatter import scatter_figure

        save_picture(scatter_figure(systems, sets), arguments.plot)
    return 0


def _labelled_sets(arguments: Namespace) -> Sequence[LabelledSet]:
    source, a, b, gold = arguments.source, arguments.a, arguments.b, arguments.gold
    if source in YEARS:
        return sts_year(YEARS[source])
    if source != "-" and not Path(source).exists():
        raise InputError(f"{source} is neither a file nor one of the sets {', '.join(YEARS)}.")
    return [read_labelled_file(source, table_options(arguments, a, b, gold), a=a, b=b, gold=gold)]


def _warn_if_trained_on(model: Model, source: str) -> None:
    if any(name.partition("/")[0] == source for name in model._saved.training_sets):
        note(f"warning: {model.name} trained on part of {source}, so these figures flatter it.")
