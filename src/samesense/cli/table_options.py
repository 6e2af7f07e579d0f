"""The flags of every command that reads a table."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace

from samesense.tables.table import TableOptions

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def add_pair_columns(parser: ArgumentParser) -> None:
    for flag, side in (("--a", "first"), ("--b", "second")):
        parser.add_argument(
            flag, metavar="COLUMN", help=f"the {side} text's column: a name, or a number from 1"
        )


def add_table_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file", "Each is worked out if left unsaid.")
    group.add_argument(
        "--header", action=BooleanOptionalAction, help="whether a row names the columns"
    )
    group.add_argument(
        "--delimiter", type=_delimiter, metavar="CHARACTER", help="what parts the cells, or `tab`"
    )
    group.add_argument(
        "--quoting", action=BooleanOptionalAction, help='whether " encloses cells, or is only text'
    )
    group.add_argument("--encoding", metavar="NAME", help="such as cp1250 or shift-jis")
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet: a name or a number")


def table_options(arguments: Namespace, *columns: str | None) -> TableOptions:
    """`columns` are those that the user asked for, whose names help to find the header."""
    return TableOptions(
        header=arguments.header,
        delimiter=arguments.delimiter,
        quoting=arguments.quoting,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        wanted=tuple(column for column in columns if column),
    )


def _delimiter(word: str) -> str:
    delimiter = _DELIMITER_NAMES.get(word.lower(), word)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ArgumentTypeError("give one character other than a quote, or the word tab")
    return delimiter
