"""`samesense dedupe`: a table in, the same rows out with their groups of duplicates."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from samesense.cli.job_options import FORMATS, add_job_options, from_one, reading_options, row_texts
from samesense.cli.options import chosen_model, verdict_options
from samesense.cli.table_options import chosen_output
from samesense.cli.terminal import note
from samesense.io.tables.cells import Cell, spelled
from samesense.io.tables.columns import named_column, text_column
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn
from samesense.jobs.dedupe import KEEP_CHOICES, Membership, dedupe_records
from samesense.jobs.inputs import checked_min_score, record_of

_ADDED = {"group": int, "keep": bool, "duplicate_of": int, "score": float, "reason": str}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Rows are counted from 1, without the header."
    parser.add_argument(
        "file", nargs="?", default="-", metavar="FILE", help=f"{FORMATS}; stdin if - or left out"
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="the texts' column: a name, or a number from 1; if repeated, each must agree",
    )
    parser.add_argument(
        "--within",
        action="append",
        default=[],
        metavar="COLUMN",
        help="never group rows that differ in this column; may be repeated",
    )
    parser.add_argument(
        "--keep",
        choices=KEEP_CHOICES,
        default="first",
        help="which row of a group is its keeper (default: %(default)s)",
    )
    parser.add_argument(
        "--drop", action="store_true", help="write only the keepers, and add no columns"
    )
    add_job_options(parser)


def run(arguments: Namespace) -> int:
    options = verdict_options(arguments)
    min_score = checked_min_score(arguments.min_score, "--min-score")
    added = [AddedColumn(arguments.prefix + name, kind) for name, kind in _ADDED.items()]
    added = [] if arguments.drop else added
    reading = reading_options(arguments, *arguments.column, *arguments.within)
    with (
        chosen_output(arguments, [arguments.file]) as output,
        open_table(arguments.file, reading) as table,
    ):
        output.check(table, added)
        columns = [text_column(table, name, "--column") for name in arguments.column or [None]]
        within = [named_column(table, name) for name in arguments.within]
        note(f"Comparing the rows by {' and '.join(map(table.label, columns))}.")
        records = [record_of(texts) for texts in row_texts(table, columns)]
        parts = None
        if within:
            parts = [record_of(spelled(row.cells[c]) for c in within) for row in table.scan()]
        model = chosen_model(arguments)
        found = dedupe_records(
            records, parts, model, replace(options, min_score=min_score), arguments.keep
        )
        rows = zip(table.scan(), found, strict=True)
        if arguments.drop:
            output.write(table, added, ((row, []) for row, each in rows if each.keep))
        else:
            output.write(table, added, ((row, _cells(each)) for row, each in rows))
    kept, fate = sum(each.keep for each in found), "dropped" if arguments.drop else "marked"
    note(f"Rows: {len(found):,}. Keepers: {kept:,}. Duplicates {fate}: {len(found) - kept:,}.")
    return 0


def _cells(each: Membership) -> list[Cell]:
    return [from_one(each.group), each.keep, from_one(each.duplicate_of), each.score, each.reason]
