"""What `train` and `calibrate` share: a file of labelled pairs in, a model's folder out."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from samesense.adapt.result import Adaptation
from samesense.cli.options import add_json_option, add_model_option
from samesense.cli.table_options import add_pair_columns, add_table_options, table_options
from samesense.cli.terminal import print_json, printable
from samesense.errors import InputError
from samesense.evaluation.sts import LabelledSet
from samesense.evaluation.user_files import read_labelled_file
from samesense.extras import shell_word
from samesense.model import Model
from samesense.models.registry import ENTRIES
from samesense.models.saved import check_can_save


def add_label_options(parser: ArgumentParser, ending: str) -> None:
    parser.add_argument("file", metavar="FILE", help="a file of pairs and labels, or - for stdin")
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        help=f"the folder to save the model in (default: the file's name and -{ending})",
    )
    add_model_option(parser)
    add_json_option(parser)
    add_pair_columns(parser)
    parser.add_argument("--gold", metavar="COLUMN", help="the labels' column")
    parser.add_argument(
        "--scale",
        nargs=2,
        type=float,
        metavar=("WORST", "BEST"),
        help="the labels for nothing shared and for the same meaning, as in 0 10",
    )
    parser.add_argument(
        "--same-from",
        type=float,
        metavar="LABEL",
        help="for graded labels, the least that counts as the same",
    )
    add_table_options(parser)


def labelled_file(arguments: Namespace, model: Model) -> LabelledSet:
    a, b, gold = arguments.a, arguments.b, arguments.gold
    options = table_options(arguments, a, b, gold)
    return read_labelled_file(
        arguments.file, options, a=a, b=b, gold=gold, any_language=model.any_language
    )


def output_folder(arguments: Namespace, ending: str) -> Path:
    """Checked now, so that a bad path is refused before any long work."""
    stem = "stdin" if arguments.file == "-" else Path(arguments.file).stem
    folder = Path(f"{stem}-{ending}" if arguments.output is None else arguments.output)
    if str(folder) == "-" or folder.resolve() == Path.cwd().resolve():
        raise InputError("A model needs a folder of its own. Give -o a new folder's name.")
    entry = ENTRIES.get(arguments.model)
    source = entry.shipped if entry else Path(arguments.model)
    if source and source.resolve() == folder.resolve():
        raise InputError(f"{folder} holds the model to start from. Give -o another folder.")
    check_can_save(folder)
    return folder


def save_and_report(
    result: Adaptation,
    folder: Path,
    print_report: Callable[[dict[str, Any]], None],
    *,
    as_json: bool,
    advice: str = "",
) -> None:
    result.model.save(folder)
    if as_json:
        print_json({**result.report, "output": str(folder)})
        return
    print_report(result.report)
    # A bare name that is also a model's would load that model.
    given = f"./{folder}" if str(folder) in ENTRIES else str(folder)
    print(printable(f"Saved. Use it with --model {shell_word(given)}{advice}"))
