"""`samesense match`: each row of one table, beside its best rows of another."""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby, product

from samesense.cli.job_options import (
    ANSWERS,
    FORMATS,
    REVIEW_COLUMNS,
    add_job_options,
    from_one,
    read_decisions,
    reading_options,
    row_keys,
    row_texts,
    warn_of_rows,
)
from samesense.cli.options import chosen_model, positive_integer, verdict_options
from samesense.cli.table_options import chosen_output
from samesense.cli.terminal import note
from samesense.errors import InputError
from samesense.io.destination import real_path
from samesense.io.tables.cells import Cell
from samesense.io.tables.columns import text_column
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn, Extended, Table
from samesense.io.tables.writing import Output
from samesense.jobs.columns import are_records, paired_names, recognised
from samesense.jobs.inputs import checked_min_score, record_of
from samesense.jobs.match import Match, check_top_allowed, match_rows
from samesense.text.fields import FIELD_TYPES, FieldType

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
    parser.add_argument(
        "--on",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column to compare, or LEFT=RIGHT if their names differ; may be repeated. End it "
        f"with :TYPE to say what it holds: {', '.join(FIELD_TYPES)}",
    )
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
    parser.add_argument(
        "--explain", action="store_true", help="also add each verdict's reason, as for records"
    )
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
    with ExitStack() as stack:
        output, leftovers = _outputs(arguments, stack)
        left, right = tables = [_opened(arguments, side, stack) for side in _SIDES]
        places, given = _chosen(arguments, left, right)
        sides = [[*row_texts(*each)] for each in zip(tables, places, strict=True)]
        model = chosen_model(arguments)
        names = [left.columns[at] for at in places[0]]
        columns = recognised(sides, names, given, model.name, any_language=model.any_language)
        for a, b, column in zip(*places, columns, strict=True):
            note(f"Matching {left.label(a)} with {right.label(b)}, as {column.plural}.")
        unused = [name for at, name in enumerate(left.columns) if name and at not in places[0]]
        if not arguments.on and (shared := [name for name in unused if name in right.columns]):
            note(f"Both tables also have {shared[0]!r}. To compare several columns, repeat --on.")
        is_review = are_records(columns) or arguments.review or arguments.decisions
        fields = _ADDED | ({"probability": float} if are_records(columns) else {})
        fields |= {"reason": str} if is_review or arguments.explain else {}
        fields |= REVIEW_COLUMNS if is_review else {}
        added = [AddedColumn(arguments.prefix + name, kind) for name, kind in fields.items()]
        added += output.carried(right, left, ["right_", f"{arguments.prefix}right_"])
        output.check(replace(left, row_count=(left.row_count or 0) * arguments.top), added)

        keys = []
        for table, texts in zip(tables, sides, strict=True):
            records = [*map(record_of, texts)]
            warn_of_rows(table, records, any_language=model.any_language or are_records(columns))
            keys.append(row_keys(records))
        decisions = read_decisions(arguments, *keys)
        matches = match_rows(
            sides, columns, model, options, arguments.top, arguments.one_to_one, decisions
        )

        def cells(each: Match) -> list[Cell]:
            own: dict[str, Cell] = {"row": from_one(each.row)}
            if each.row is not None:
                own["pair"] = f"{keys[0][each.left]}-{keys[1][each.row]}"
                own["decision"] = ANSWERS.get(decisions.get((each.left, each.row)))
            return [own.get(name, getattr(each, name, None)) for name in fields]

        output.write(left, added, _joined(left, right, matches, cells))
        if leftovers:
            taken = {each.row for each in matches if each.status == "match"}
            rows = (row for place, row in enumerate(right.scan()) if place not in taken)
            leftovers.write(right, [], ((row, ()) for row in rows))
    counts = Counter(each.status for each in matches if each.rank in (None, 1))
    totals = ", ".join(f"{counts[status]:,} {status}" for status in ("match", "review", "none"))
    note(f"Left rows: {totals}.")
    return 0


def _chosen(
    arguments: Namespace, left: Table, right: Table
) -> tuple[list[list[int]], list[FieldType | None]]:
    """The left columns and the right ones, and the types that were given."""
    one = arguments.left_column, arguments.right_column
    if arguments.on and any(one):
        raise InputError("Give either --on, or --left-column and --right-column.")
    pairs = [paired_names(each, left.columns + right.columns) for each in arguments.on]
    places = [
        [text_column(table, each[at], f"--{side}-column") for each in pairs or [one]]
        for at, (side, table) in enumerate(zip(_SIDES, (left, right), strict=True))
    ]
    return places, [holds for *_, holds in pairs] or [None]


def _outputs(arguments: Namespace, stack: ExitStack) -> tuple[Output, Output | None]:
    inputs, second = (
        [arguments.left, arguments.right, *arguments.decisions],
        arguments.unmatched_right,
    )
    if inputs[:2] == ["-", "-"]:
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
    # Which = and : are part of a name is known only from the header, so each part may be one.
    parts = [part for each in arguments.on for part in {each, *re.split("[=:]", each)}]
    reading = reading_options(arguments, given[f"{side}_column"], *parts)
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
    left: Table, right: Table, matches: Sequence[Match], added: Callable[[Match], list[Cell]]
) -> Iterator[Extended]:
    wanted = {each.row for each in matches}
    cells = {place: row.cells for place, row in enumerate(right.scan()) if place in wanted}
    for row, (_, own) in zip(left.scan(), groupby(matches, lambda each: each.left), strict=True):
        for each in own:
            carried = [None] * len(right.columns) if each.row is None else cells[each.row]
            yield row, added(each) + carried
