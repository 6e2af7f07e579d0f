"""The flags of every command that reads or writes a table."""

import io
import os
import re
import stat
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, BinaryIO, cast

from samesense.cli.options import positive_integer
from samesense.cli.terminal import printable
from samesense.errors import InputError
from samesense.io.destination import is_same_file
from samesense.io.tables.table import DEFAULT_PREFIX, TableOptions
from samesense.io.tables.writing import Output, open_output

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def add_pair_columns(parser: ArgumentParser) -> None:
    for flag, side in (("--a", "first"), ("--b", "second")):
        parser.add_argument(
            flag, metavar="COLUMN", help=f"the {side} text's column: a name, or a number from 1"
        )


def add_table_options(parser: ArgumentParser) -> Any:
    """Gives the flags' group, whose type argparse doesn't make public."""
    group = parser.add_argument_group("reading the file", "Each is worked out if left unsaid.")
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument(
        "--header-row", type=positive_integer, metavar="N", help="the header's row, below a title"
    )
    group.add_argument(
        "--delimiter", type=_delimiter, metavar="CHARACTER", help="what parts the cells, or `tab`"
    )
    group.add_argument(
        "--quoting", action=BooleanOptionalAction, help='whether " encloses cells, or is only text'
    )
    group.add_argument("--encoding", metavar="NAME", help="such as cp1252; UTF-8 if left out")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet: a name or a number")
    return group


def table_options(arguments: Namespace, *columns: str | None) -> TableOptions:
    """`columns` are those that the user asked for, whose names help to find the header."""
    return TableOptions(
        header=arguments.header,
        header_row=arguments.header_row,
        delimiter=arguments.delimiter,
        quoting=arguments.quoting,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        wanted=tuple(column for column in columns if column),
    )


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="a .csv, .tsv, .jsonl, .json, .xlsx or .parquet file to write; stdout if left out",
    )
    parser.add_argument(
        "--prefix",
        default=DEFAULT_PREFIX,
        help="what the added columns' names start with (default: %(default)s)",
    )
    parser.add_argument(
        "--guard-formulas",
        action=BooleanOptionalAction,
        help="in CSV and TSV, put ' before a cell that a spreadsheet would run as a formula "
        "(default: in a file, but not in a pipe)",
    )


def writes_to_stdout(arguments: Namespace) -> bool:
    return bool(arguments.output == "-")


@contextmanager
def chosen_output(arguments: Namespace, inputs: Sequence[str]) -> Iterator[Output]:
    if not writes_to_stdout(arguments):
        with open_output(arguments.output, inputs, arguments.guard_formulas) as output:
            yield replace(output, stream=_guarded(output.stream, output.stream.isatty()))
        return
    is_file = False
    with suppress(io.UnsupportedOperation):
        status = os.fstat(sys.stdout.fileno())
        # No spreadsheet will open the nameless file in which a program collects our output.
        is_file = stat.S_ISREG(status.st_mode) and status.st_nlink > 0
        # Appending to the file that is being read would never end.
        if any(is_same_file(status, source) for source in inputs):
            raise InputError("stdout leads to the input file. Give -o and another name.")
    stream = _guarded(sys.stdout.buffer, sys.stdout.isatty())
    yield Output(stream, "", is_file, arguments.guard_formulas)


def _guarded(stream: BinaryIO, is_terminal: bool) -> BinaryIO:
    return cast(BinaryIO, _Terminal(stream)) if is_terminal else stream


class _Terminal:
    """Shows rows with their control characters spelled out, above any progress bar."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.flush = stream, stream.flush

    def write(self, data: bytes) -> None:
        from tqdm import tqdm

        lines = data.decode().replace("\r\n", "\n")
        text = re.sub("[^\t\n]+", lambda match: printable(match[0]), lines)
        with tqdm.external_write_mode():
            self._stream.write(text.encode(sys.stdout.encoding, "backslashreplace"))
            self.flush()


def _delimiter(word: str) -> str:
    delimiter = _DELIMITER_NAMES.get(word.lower(), word)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ArgumentTypeError("give one character other than a quote, or the word tab")
    return delimiter
