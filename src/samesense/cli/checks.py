"""What `support`, `grade` and `score --same` share: rows' verdicts, which may fail a build."""

import re
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from samesense import progress
from samesense.cli.options import add_model_option, add_verdict_options
from samesense.cli.table_options import (
    add_output_options,
    add_table_options,
    chosen_output,
    table_options,
    writes_to_stdout,
)
from samesense.cli.terminal import note
from samesense.errors import InputError, SamesenseWarning
from samesense.io.destination import real_path, replacing_file
from samesense.io.tables.cells import Cell, cell_text, cell_texts
from samesense.io.tables.columns import named_column
from samesense.io.tables.header import name_key
from samesense.io.tables.reading import open_table
from samesense.io.tables.table import AddedColumn, Extended, Row, Table, batches
from samesense.jobs.oneway import Case, checked_case

# Enough to keep every core busy, and few enough that progress shows.
_BATCH_ROWS, _BATCH_CHARACTERS = 32, 1_000_000
_NAME_CHARACTERS = 80
_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Outcome(NamedTuple):
    verdict: str
    reason: str
    #: One for each added column.
    cells: Sequence[Cell]
    #: Its text explains a failure in full.
    result: object
    warnings: Sequence[SamesenseWarning]


@dataclass(frozen=True)
class Check:
    #: The verdict that passes.
    passing: str
    #: The added columns' names and types.
    added: Mapping[str, type]
    #: The columns that the user named.
    wanted: Sequence[str | None]
    #: Finds a table's columns, and gives what reads a row.
    reader: Callable[[Table], Callable[[Row], Case]]
    outcomes: Callable[[Sequence[Case]], Sequence[Outcome]]


def add_check_arguments(parser: ArgumentParser, names: tuple[str, str], passing: str) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="CSV, TSV, JSON, a workbook or Parquet; stdin if - or left out",
    )
    add_case_columns(parser, names)
    parser.add_argument(
        "--check", action="store_true", help=f'exit with 1 unless every verdict is "{passing}"'
    )
    add_junit_option(parser, "--check")
    add_verdict_options(parser)
    add_model_option(parser)
    add_output_options(parser)
    add_table_options(parser)


def add_case_columns(parser: Any, names: tuple[str, str]) -> None:
    """`parser` may be a group of flags, whose type argparse doesn't make public."""
    text, against = names
    parser.add_argument(
        f"--{text}", metavar="COLUMN", help=f"a name, or a number from 1 (default: {text})"
    )
    parser.add_argument(
        f"--{against}",
        action="append",
        metavar="COLUMN",
        help=f"may be repeated, and a cell may hold a JSON list (default: {against})",
    )
    parser.add_argument(
        "--question", metavar="COLUMN", help="what was asked (default: question, if there is one)"
    )


def add_junit_option(parser: ArgumentParser, implied: str) -> None:
    parser.add_argument(
        "--junit", metavar="FILE", help=f"as {implied}, and write each row as a test in JUnit XML"
    )


class CaseColumns(NamedTuple):
    """The columns of a claim and its source, or of an answer and its references."""

    #: What they are called in flags, and by default in the file.
    names: tuple[str, str]
    arguments: Namespace

    @property
    def wanted(self) -> list[str]:
        text, against = (getattr(self.arguments, name) for name in self.names)
        return [text or self.names[0], *(against or [self.names[1]])]

    def places(self, table: Table) -> tuple[int, list[int], list[int]]:
        """The text's column, those that it is set against, and the question's if there is one."""
        text, *against = (named_column(table, name) for name in self.wanted)
        asked = [at for at, name in enumerate(table.columns) if name_key(name) == "question"][:1]
        if self.arguments.question is not None:
            asked = [named_column(table, self.arguments.question)]
        if text in against:
            raise InputError(f"--{self.names[0]} and --{self.names[1]} name the same column.")
        return text, against, [at for at in asked if at not in (text, *against)]

    def reader(self, table: Table) -> Callable[[Row], Case]:
        text, against, asked = self.places(table)
        labels = " and ".join(map(table.label, against))
        question = "".join(f", with the question in {table.label(at)}" for at in asked)
        note(f"Checking {table.label(text)} against {labels}{question}.")

        def case(row: Row) -> Case:
            try:
                texts = [each for at in against for each in cell_texts(row.cells[at])]
                question = "".join(cell_text(row.cells[at]) for at in asked)
                return checked_case(cell_text(row.cells[text]), texts or "", question, self.names)
            except InputError as error:
                raise InputError(f"{table.where(row)}: {error}") from None

        return case


def run_check(arguments: Namespace, check: Check, *, may_fail: bool) -> int:
    """Write the table with its verdicts, and give the exit code."""
    added = [AddedColumn(arguments.prefix + name, kind) for name, kind in check.added.items()]
    suite, counts = Element("testsuite"), Counter[str]()
    if (junit := arguments.junit) and real_path(junit) == real_path(arguments.output):
        raise InputError("--junit needs a file of its own. Give it another name than -o has.")
    with ExitStack() as stack:
        report = stack.enter_context(replacing_file(junit, [arguments.file])) if junit else None
        output = stack.enter_context(chosen_output(arguments, [arguments.file]))
        options, streaming = table_options(arguments, *check.wanted), writes_to_stdout(arguments)
        table = stack.enter_context(open_table(arguments.file, options, streaming=streaming))
        output.check(table, added)
        case_of = check.reader(table)
        # A bad row is better met now than an hour into the work.
        filled = sum(1 for row in table.scan() if case_of(row) and not _is_empty(row))
        if not filled and (may_fail or junit):
            raise InputError(f"{table.name} has no rows, so nothing would be checked.")
        advance = stack.enter_context(progress.task("Checking", table.row_count, "rows"))

        def extended_rows() -> Iterator[Extended]:
            for rows in batches(table.rows(), lambda row: row, _BATCH_ROWS, _BATCH_CHARACTERS):
                cases = [case_of(row) for row in rows]
                for row, case, outcome in zip(rows, cases, check.outcomes(cases), strict=True):
                    if _is_empty(row):
                        yield row, [None] * len(added)
                        continue
                    counts[outcome.verdict] += 1
                    for warning in map(str, outcome.warnings):
                        table.warn(row, warning[0].lower() + warning[1:])
                    if report:
                        _add_test(suite, table.where(row), case, outcome, check.passing)
                    yield row, outcome.cells
                advance(len(rows))

        output.write(table, added, extended_rows())
        failures = counts.total() - counts[check.passing]
        if report:
            _write_junit(report, suite, f"samesense {arguments.command}", failures)
    if counts:
        note(", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common()) + ".")
    return int(bool(failures and (may_fail or junit)))


def _is_empty(row: Row) -> bool:
    """A gap in a sheet is no test, so it can't fail a build."""
    return not any(cell_text(cell).strip() for cell in row.cells)


def _add_test(suite: Element, where: str, case: Case, outcome: Outcome, passing: str) -> None:
    file, _, line = _in_xml(where).rpartition(", ")
    opening = " ".join((case.question or case.text).split())[:_NAME_CHARACTERS]
    test = SubElement(suite, "testcase", classname=file, name=_in_xml(f"{line}: {opening}"))
    if outcome.verdict != passing:
        message = _in_xml(f"{outcome.verdict}: {outcome.reason}".removesuffix(": "))
        failure = SubElement(test, "failure", type=outcome.verdict, message=message)
        failure.text = _in_xml(str(outcome.result))


def _write_junit(stream: BinaryIO, suite: Element, name: str, failures: int) -> None:
    totals = {"name": name, "tests": str(len(suite)), "failures": str(failures), "errors": "0"}
    suite.attrib.update(totals)
    root = Element("testsuites", totals)
    root.append(suite)
    indent(root)
    ElementTree(root).write(stream, "utf-8", xml_declaration=True)


def _in_xml(text: str) -> str:
    """ElementTree would write these as they are, and no reader would then open the file."""
    return _NOT_IN_XML.sub("\ufffd", text)
