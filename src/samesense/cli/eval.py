"""`samesense eval`: measure models, or stored predictions, against gold scores."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from samesense.cli.options import add_compute_options, add_json_option, chosen_model
from samesense.cli.table_options import add_pair_columns, add_table_options, table_options
from samesense.cli.terminal import fixed, interval, note, print_json, print_table, printable
from samesense.errors import InputError
from samesense.evaluation.ablation import ablation_report
from samesense.evaluation.report import System, check_measurable, is_on_sts_scale, report
from samesense.evaluation.sts import YEARS, LabelledSet, sts_year
from samesense.evaluation.user_files import read_labelled_file, read_predictions
from samesense.extras import require_extra
from samesense.io.destination import check_destination, real_path
from samesense.io.tables.table import TableOptions
from samesense.model import Model
from samesense.models.trained_pairs import was_trained_on

_PICTURES = (".png", ".svg", ".pdf")
_HEADER = ("set", "pairs", "Pearson", "95% interval", "Spearman", "MAE")
_OVERALL = ("pairs", "weighted_pearson", "weighted_pearson_interval", "weighted_spearman", "mae")
_PER_SET = ("pairs", "pearson", "pearson_interval", "spearman", "mae")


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
        help="a folder with <set name>.txt, or one set's file; a score per line; may be repeated",
    )
    parser.add_argument(
        "--plot", type=Path, metavar="OUT", help="draw predicted against gold (.png, .svg or .pdf)"
    )
    parser.add_argument(
        "--error-plot", type=Path, metavar="OUT", help="draw the differences from gold, likewise"
    )
    parser.add_argument(
        "--ablation", action="store_true", help="measure what each of a model's features is worth"
    )
    add_compute_options(parser)
    add_json_option(parser)
    add_pair_columns(parser)
    parser.add_argument("--gold", metavar="COLUMN", help="the gold scores' column")
    add_table_options(parser)


def run(arguments: Namespace) -> int:
    pictures = [path for path in (arguments.plot, arguments.error_plot) if path]
    for picture in pictures:
        _check_picture_path(picture)
        check_destination(str(picture), [arguments.source, *map(str, arguments.predictions)])
    if len(pictures) != len(set(map(real_path, pictures))):
        raise InputError("--plot and --error-plot name the same file. Give each its own.")
    if arguments.ablation and arguments.predictions and not arguments.model:
        raise InputError("Stored predictions have no features to ablate. Add --model.")
    names = arguments.model or ([] if arguments.predictions else ["default"])
    models = [chosen_model(arguments, name) for name in names]
    sets = _labelled_sets(arguments, all(model.any_language for model in models))
    check_measurable(sets)
    for each in sets:
        if not is_on_sts_scale(each.gold):
            if arguments.error_plot:
                raise InputError(
                    f"{each.name}'s gold scores aren't on the 0-5 scale, so differences from them "
                    "mean nothing. Use --plot instead."
                )
            note(f"note: {each.name}'s gold scores aren't on the 0-5 scale, so MAE is left out.")
    if len(sets) > 1 and any(path.is_file() for path in arguments.predictions):
        files = ", ".join(f"{each.name}.txt" for each in sets)
        raise InputError(f"{arguments.source} has several sets. Give a folder that holds {files}.")
    stored = [
        System.of_predictions(
            str(folder), [read_predictions(folder, each, arguments.encoding) for each in sets]
        )
        for folder in arguments.predictions
    ]
    for system in stored:
        _warn_if_off_scale(system, sets)
    for model in models:
        _warn_if_trained_on(model, arguments.source, sets)
    systems = [System.of_model(model, sets) for model in models] + stored

    figures = report(systems, sets)
    ablations = [ablation_report(model, sets) for model in models if arguments.ablation]
    for entry, ablation in zip([figures, *figures["others"]], ablations, strict=False):
        entry["ablation"] = ablation
    if arguments.json:
        print_json(figures)
    else:
        _print_report(figures)
        for model, ablation in zip(models, ablations, strict=False):
            _print_ablation(model.name, ablation)
    if pictures:
        from samesense.evaluation.plots import error_figure, save_picture, scatter_figure

        for path, draw in ((arguments.plot, scatter_figure), (arguments.error_plot, error_figure)):
            if path:
                save_picture(draw(systems, sets), path)
    return 0


def _check_picture_path(path: Path) -> None:
    """Refuse what would fail, before the long work that the picture shows."""
    require_extra("plot", "Drawing")
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"Can't draw {path}. End its name with one of {', '.join(_PICTURES)}.")
    if not path.parent.is_dir():
        raise InputError(f"Can't draw {path}: there is no folder {path.parent}. Create it first.")


def _print_ablation(name: str, ablation: dict[str, Any]) -> None:
    def cells(figures: dict[str, Any], sign: str) -> list[str]:
        values = [*(figures["sets"].values() if len(sets) > 1 else ()), figures["overall"]]
        return [fixed(value, 4, sign) for value in values]

    sets = list(ablation["pearson"]["sets"])
    rows = [[feature, *cells(losses, "+")] for feature, losses in ablation["losses"].items()]
    print(f"\n{printable(name)}: Pearson r lost without each feature (cross-validated regressor)")
    header = ["feature", *sets, *(["weighted mean"] if len(sets) > 1 else [])]
    print_table(header, [*rows, ["(r with all)", *cells(ablation["pearson"], "")]])


def _labelled_sets(arguments: Namespace, any_language: bool) -> Sequence[LabelledSet]:
    source, a, b, gold = arguments.source, arguments.a, arguments.b, arguments.gold
    if source in YEARS:
        if table_options(arguments, a, b, gold) != TableOptions():
            raise InputError(
                f"{source} is a built-in set, so flags for columns and file reading don't apply. "
                f"Leave them out, or write ./{source} if you mean a file."
            )
        return sts_year(YEARS[source])
    if source != "-" and not Path(source).exists():
        raise InputError(f"{source} is neither a file nor one of the sets {', '.join(YEARS)}.")
    options = table_options(arguments, a, b, gold)
    return [read_labelled_file(source, options, a=a, b=b, gold=gold, any_language=any_language)]


def _warn_if_trained_on(model: Model, source: str, sets: Sequence[LabelledSet]) -> None:
    if not model.can_be_saved:
        return
    saved = model.saved
    counts = {each.name: int(was_trained_on(saved, each.pairs).sum()) for each in sets}
    if seen := sum(counts.values()):
        where = ", ".join(f"{count:,} in {name}" for name, count in counts.items() if count)
        note(
            f"warning: {model.name} trained on {seen:,} of these "
            f"{sum(len(each.pairs) for each in sets):,} pairs{f' ({where})' * (len(sets) > 1)}, "
            "so these figures flatter it."
        )
    # Some models record only the names of their sets, and one trained on top of them has both.
    elif source in YEARS and any(name.partition("/")[0] == source for name in saved.training_sets):
        note(f"warning: {model.name} trained on part of {source}, so these figures flatter it.")


def _warn_if_off_scale(system: System, sets: Sequence[LabelledSet]) -> None:
    low = min(scores.min() for scores in system.predictions)
    high = max(scores.max() for scores in system.predictions)
    # A regression that isn't clipped strays a little past the ends.
    if any(is_on_sts_scale(each.gold) for each in sets) and not (low >= -1 and 1 < high <= 6):
        note(
            f"warning: {system.name} runs from {low:g} to {high:g}. If that isn't the 0-5 scale, "
            "the correlations hold, but MAE and differences from gold mean nothing."
        )


def _print_report(figures: dict[str, Any]) -> None:
    _print_system(figures)
    for other in figures["others"]:
        print()
        _print_system(other)
        test = other["against_first"]
        if test["difference"] is not None:
            print(
                f"against {printable(figures['model'])}: {test['difference']:+.5f} "
                f"({interval(test['interval'], 3)}), paired bootstrap p = {test['p_value']:.3f}"
            )


def _print_system(figures: dict[str, Any]) -> None:
    rows = [_row(name, *(row[key] for key in _PER_SET)) for name, row in figures["sets"].items()]
    if len(rows) > 1:
        rows.append(_row("weighted mean", *(figures[key] for key in _OVERALL)))
    print(printable(figures["model"]))
    print_table(_HEADER, rows)
    print(f"signature: {figures['signature']}")


def _row(name: str, pairs: int, r: Any, ends: Any, rho: Any, mae: Any) -> list[str]:
    return [name, f"{pairs:,}", fixed(r, 5), interval(ends, 3), fixed(rho, 5), fixed(mae, 3)]
