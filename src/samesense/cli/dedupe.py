"""`samesense dedupe`: a table in, the same rows out with their groups of duplicates."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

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
from samesense.cli.options import chosen_model, verdict_options
from samesense.cli.table_options import chosen_output
from samesense.cli.terminal import note
from samesense.io.tables.cells import Cell, spelled
from samesense.io.tables.columns import named_column, text_column
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn
from samesense.jobs.columns import are_records, recognised, without_type
from samesense.jobs.dedupe import KEEP_CHOICES, Membership, dedupe_records
from samesense.jobs.inputs import Decisions, Record, checked_min_score, record_of, shown
from samesense.text.fields import FIELD_TYPES

_ADDED = {"group": int, "keep": bool, "duplicate_of": int, "score": float, "reason": str}
_DOUBTS = {"probability": float, "candidate": int, "candidate_text": str, "doubt": str}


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
        help="a column to compare: a name, or a number from 1; may be repeated. End it with :TYPE "
        f"to say what it holds: {', '.join(FIELD_TYPES)}",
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
    bare = [name.rpartition(":")[0] for name in arguments.column if ":" in name]
    reading = reading_options(arguments, *arguments.column, *bare, *arguments.within)
    with (
        chosen_output(arguments, [arguments.file, *arguments.decisions]) as output,
        open_table(arguments.file, reading) as table,
    ):
        wanted = [without_type(name, table.columns) for name in arguments.column]
        places = [text_column(table, name, "--column") for name, _ in wanted]
        places = places or [text_column(table, None, "--column")]
        within = [named_column(table, name) for name in arguments.within]
        rows, model = [*row_texts(table, places)], chosen_model(arguments)
        given = [holds for _, holds in wanted] or [None]
        names = [table.columns[at] for at in places]
        columns = recognised([rows], names, given, model.name, any_language=model.any_language)
        for place, column in zip(places, columns, strict=True):
            note(f"Comparing the rows by {table.label(place)}, as {column.plural}.")
        as_records = are_records(columns, dropping=True)
        if not as_records and any(column.holds != "sentence" for column in columns):
            note("Beside sentences, each column must agree. To compare records, leave them out.")
        is_review = as_records or arguments.review or arguments.decisions
        fields = {} if arguments.drop else _ADDED | (_DOUBTS | REVIEW_COLUMNS if is_review else {})
        added = [AddedColumn(arguments.prefix + name, kind) for name, kind in fields.items()]
        output.check(table, added)

        records = [*map(record_of, rows)]
        warn_of_rows(table, records, any_language=as_records or model.any_language)
        keys = row_keys(records) if is_review else []
        decisions, parts = read_decisions(arguments, keys, keys), None
        if within:
            parts = [record_of(spelled(row.cells[c]) for c in within) for row in table.scan()]
        policy = replace(options, min_score=min_score)
        found = dedupe_records(records, columns, parts, model, policy, arguments.keep, decisions)
        written = zip(table.scan(), found, _cells(found, records, keys, decisions), strict=True)
        if arguments.drop:
            output.write(table, added, ((row, []) for row, each, _ in written if each.keep))
        else:
            output.write(table, added, ((row, cells[: len(added)]) for row, _, cells in written))
    kept, fate = sum(each.keep for each in found), "dropped" if arguments.drop else "marked"
    note(f"Rows: {len(found):,}. Keepers: {kept:,}. Duplicates {fate}: {len(found) - kept:,}.")
    if is_review and (doubtful := sum(each.candidate is not None for each in found)):
        where = "Without --drop, they are listed" if arguments.drop else "They are"
        note(
            f"Doubtful pairs, both rows kept: {doubtful:,}. {where} in {arguments.prefix}candidate."
        )
    return 0


def _cells(
    found: Sequence[Membership], records: Sequence[Record], keys: Sequence[str], marks: Decisions
) -> Iterator[list[Cell]]:
    """Each row's cells. It has one pair to mark: an open one, a marked one, or with its keeper."""
    marked = dict(marks.keys())
    for row, each in enumerate(found):
        cells = [from_one(each.group), each.keep, from_one(each.duplicate_of), each.score]
        text = None if each.candidate is None else shown(records[each.candidate].split("\t"))
        doubts = [each.probability, from_one(each.candidate), text, each.doubt]
        other = marked.get(row, each.duplicate_of) if each.candidate is None else each.candidate
        pair: list[Cell] = [None, None]
        if keys and other is not None:
            pair = [f"{keys[row]}-{keys[other]}", ANSWERS.get(marks.get((row, other)))]
        yield [*cells, each.reason, *doubts, *pair]
