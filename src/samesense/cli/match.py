"""`samesense match`: each row of one table, beside its best rows of another."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby, product

from samesense.cli.job_options import FORMATS, add_job_options, from_one, reading_options, row_texts
from samesense.cli.options import chosen_model, positive_integer, verdict_options
from samesense.cli.table_options import chosen_output
from samesense.cli.terminal import note
from samesense.errors import InputError
from samesense.io.destination import real_path
from samesense.io.tables.columns import text_column
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn, Extended, Table
from samesense.io.tables.writing import Output
from samesense.jobs.inputs import checked_min_score
from samesense.jobs.match import Match, check_top_allowed, match_texts

_SIDES = ("left", "right")
_SIDE_FLAGS: dict[str, Callable[[str], object]] = {
    "sheet": str,
    "encoding": str,
    "header-row": positive_integer,
}
_ADDED = {"row": int, "text": str, "rank": int, "score": float, "margin": float}
_ADDED |= {"verdict": str, "status": str}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Rows are counted from 1, without the header. Reading flags apply to both files."
    )
    parser.add_argument("left", metavar="LEFT", help=f"the rows to find matches for: {FORMATS}")
    parser.add_argument("right", metavar="RIGHT", help="the rows to find them among")
    for side in _SIDES:
        parser.add_argument(
            f"--{side}-column",
            metavar="COLUMN",
            help=f"the {side} texts' column: a name, or a number from 1",
        )
    for (flag, kind), side in product(_SIDE_FLAGS.items(), _SIDES):
        meaning = f"--{flag}, for the {side} file alone"
        parser.add_argument(f"--{side}-{flag}", type=kind, metavar=flag.upper(), help=meaning)
    parser.add_argument(
        "--top",
        type=positive_integer,
        default=1,
        metavar="K",
        help="write up to K rows for each left row (default: %(default)s)",
    )
    parser.add_argument("--one-to-one", action="store_true", help="use no right row twice")
    parser.add_argument("--explain", action="store_true", help="also add each verdict's reason")
    parser.add_argument(
        "--unmatched-right",
        metavar="OUT",
        help="also write the right rows that are no left row's match to this file",
    )
    add_job_options(parser)


def run(arguments: Namespace) -> int:
    options = verdict_options(arguments)
    options = replace(options, min_score=checked_min_score(arguments.min_score, "--min-score"))
    check_top_allowed(arguments.top, arguments.one_to_one)
    fields = _ADDED | ({"reason": str} if arguments.explain else {})
    with ExitStack() as stack:
        output, leftovers = _outputs(arguments, stack)
        left, right = (_opened(arguments, side, stack) for side in _SIDES)
        added = [AddedColumn(arguments.prefix + name, kind) for name, kind in fields.items()]
        prefixes = ["right_", f"{arguments.prefix}right_"]
        added += output.carried(right, left, prefixes)
        output.check(replace(left, row_count=(left.row_count or 0) * arguments.top), added)
        left_column = text_column(left, arguments.left_column, "--left-column")
        right_column = text_column(right, arguments.right_column, "--right-column")
        note(f"Matching {left.label(left_column)} with {right.label(right_column)}.")
        matches = match_texts(
            [text for (text,) in row_texts(left, [left_column])],
            [text for (text,) in row_texts(right, [right_column])],
            *(chosen_model(arguments), options, arguments.top, arguments.one_to_one),
        )
        output.write(left, added, _joined(left, right, matches, list(fields)))
        if leftovers:
            taken = {each.row for each in matches if each.status == "match"}
            rows = (row for place, row in enumerate(right.scan()) if place not in taken)
            leftovers.write(right, [], ((row, ()) for row in rows))
    counts = Counter(each.status for each in matches if each.rank in (None, 1))
    totals = ", ".join(f"{counts[status]:,} {status}" for status in ("match", "review", "none"))
    note(f"Left rows: {totals}.")
    return 0


def _outputs(arguments: Namespace, stack: ExitStack) -> tuple[Output, Output | None]:
    inputs, second = [arguments.left, arguments.right], arguments.unmatched_right
    if inputs == ["-", "-"]:
        raise InputError("Only one of the two tables can come from stdin.")
    if second is not None and real_path(second) == real_path(arguments.output):
        raise InputError("--unmatched-right needs a file of its own, apart from the main output.")
    output = stack.enter_context(chosen_output(arguments, inputs))
    if second is None:
        return output, None
    for_second = Namespace(**vars(arguments) | {"output": second})
    return output, stack.enter_context(chosen_output(for_second, inputs))


def _opened(arguments: Namespace, side: str, stack: ExitStack) -> Table:
    given = vars(arguments)
    reading = reading_options(arguments, given[f"{side}_column"])
    names = (flag.replace("-", "_") for flag in _SIDE_FLAGS)
    reading = replace(reading, **{name: given[f"{side}_{name}"] or given[name] for name in names})
    try:
        return stack.enter_context(open_table(given[side], reading))
    except InputError as error:
        own = [f"--{side}-{flag}" for flag in _SIDE_FLAGS if f"--{flag}" in str(error)]
        raise (
            InputError(f"{error} For this file alone, it is {own[0]}.") if own else error
        ) from None


def _joined(
    left: Table, right: Table, matches: Sequence[Match], fields: Sequence[str]
) -> Iterator[Extended]:
    wanted = {each.row for each in matches}
    cells = {place: row.cells for place, row in enumerate(right.scan()) if place in wanted}
    for row, (_, own) in zip(left.scan(), groupby(matches, lambda each: each.left), strict=True):
        for each in own:
            new = [from_one(each.row) if name == "row" else getattr(each, name) for name in fields]
            yield row, new + ([None] * len(right.columns) if each.row is None else cells[each.row])
