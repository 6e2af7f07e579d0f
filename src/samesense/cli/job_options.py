"""What the commands that work on a column of texts share."""

import hashlib
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samesense.cli.options import add_model_option, add_verdict_options
from samesense.cli.table_options import add_output_options, add_table_options, table_options
from samesense.cli.terminal import note
from samesense.errors import InputError
from samesense.io.tables.cells import cell_text
from samesense.io.tables.columns import named_column
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import Table, TableOptions
from samesense.jobs.inputs import Decisions, Record, doubt_about
from samesense.models.inputs import MAX_TEXT_CHARACTERS, checked_text

FORMATS = "CSV, TSV, JSON, a workbook, Parquet or plain lines"
#: The added columns in which a person reviews pairs.
REVIEW_COLUMNS = {"pair": str, "decision": str}
ANSWERS: dict[bool | None, str] = {True: "yes", False: "no"}

_SPELLINGS = dict.fromkeys(["yes", "y", "true", "1"], True)
_SPELLINGS |= dict.fromkeys(["no", "n", "false", "0"], False)


def add_job_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--min-score",
        type=float,
        metavar="S",
        help='besides pairs judged "same", accept those that score S (0-5), unless they conflict',
    )
    parser.add_argument(
        "--review",
        action="store_true",
        help="add the columns for marking pairs yes or no, as is always done for records",
    )
    parser.add_argument(
        "--decisions",
        action="append",
        default=[],
        metavar="FILE",
        help="an earlier output with yes or no in its decision column; may be repeated",
    )
    parser.add_argument("--decisions-sheet", metavar="NAME", help="--sheet, for those files")
    add_verdict_options(parser)
    add_model_option(parser)
    add_output_options(parser)
    add_table_options(parser).add_argument(
        "--lines", action=BooleanOptionalAction, help="whether each line is one whole text"
    )


def reading_options(arguments: Namespace, *columns: str | None) -> TableOptions:
    return replace(table_options(arguments, *columns), lines=arguments.lines, pairs=False)


def row_texts(table: Table, columns: Sequence[int]) -> Iterator[list[str]]:
    for row in table.rows():
        texts = [cell_text(row.cells[column]) for column in columns]
        for text, column in zip(texts, columns, strict=True):
            if len(text) > MAX_TEXT_CHARACTERS:
                checked_text(text, f"{table.where(row)}: {table.label(column)}")
        yield texts


def warn_of_rows(table: Table, records: Sequence[Record], *, any_language: bool) -> None:
    """Names the rows that can't be judged."""
    doubts = [doubt_about(record, any_language=any_language) for record in records]
    for row, doubt in zip(table.scan(), doubts, strict=True) if any(doubts) else ():
        if doubt:
            table.warn(row, doubt[1])


def row_keys(records: Sequence[Record]) -> list[str]:
    """A name for each row that survives sorting, and the dates and zeros that Excel rewrites."""
    seen: Counter[Record] = Counter()
    keys = []
    for record in records:
        seen[record] += 1
        digest = hashlib.blake2b(f"{seen[record]} {record}".encode(), digest_size=6)
        keys.append(f"r{digest.hexdigest()}")
    return keys


def read_decisions(arguments: Namespace, left: Sequence[str], right: Sequence[str]) -> Decisions:
    """The marks in the --decisions files, for the rows with these keys. A later file wins."""
    places = [{key: place for place, key in enumerate(keys)} for keys in (left, right)]
    decisions: dict[tuple[int, int], bool] = {}
    for path in arguments.decisions:
        marks = dict(_marks(path, arguments))
        known = {(a, b): yes for (a, b), yes in marks.items() if a in places[0] and b in places[1]}
        if marks and not known:
            raise InputError(
                f"{path}: none of its marked pairs is in these rows. Give the same tables and "
                "columns, in the same order, as in the run that wrote it."
            )
        lapsed = f" {len(marks) - len(known):,} more are for rows that have changed."
        note(f"Decisions from {path}: {len(known):,}.{lapsed * (len(marks) > len(known))}")
        decisions |= {(places[0][a], places[1][b]): yes for (a, b), yes in known.items()}
    return decisions


def _marks(path: str, arguments: Namespace) -> Iterator[tuple[tuple[str, str], bool]]:
    names = tuple(arguments.prefix + name for name in REVIEW_COLUMNS)
    with open_table(
        path, TableOptions(wanted=names, pairs=False, sheet=arguments.decisions_sheet)
    ) as table:
        columns = [named_column(table, name) for name in names]
        for row in table.rows():
            pair, mark = (cell_text(row.cells[column]).strip() for column in columns)
            if mark and mark.lower() not in _SPELLINGS:
                raise InputError(f"{table.where(row)}: {names[1]} is {mark!r}. Write yes or no.")
            if mark and not pair:
                table.warn(row, "it is marked, but has no other row to be paired with.")
            elif mark:
                a, _, b = pair.partition("-")
                yield (a, b), _SPELLINGS[mark.lower()]


def from_one(row: int | None) -> int | None:
    """Files count their rows from 1, as they do their columns."""
    return None if row is None else row + 1
