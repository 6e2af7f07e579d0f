"""Opening a table of any format. Its content, not its name, says which."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.tables.delimited import read_delimited
from samesense.io.tables.json_lines import looks_like_json, read_json_lines
from samesense.io.tables.plain_lines import looks_like_lines, read_lines
from samesense.io.tables.source import Source, open_source
from samesense.io.tables.table import JSON_SUFFIXES, Table, TableOptions
from samesense.progress import log

# Many web applications export such files under the name .xls.
_MARKUP = re.compile(r"\s*(?:<(?:\?xml|!doctype|html|table|meta)\b|\{\\rtf|mime-version:)", re.I)


@contextmanager
def open_table(
    path: str | os.PathLike[str], options: TableOptions | None = None, *, streaming: bool = False
) -> Iterator[Table]:
    """Open a file, or stdin for "-". Memory doesn't grow with its length.

    The whole file is checked before the first row is given. With `streaming`, a long pipe is
    judged by its start instead, and `rows()` can be called only once.
    """
    options = options or TableOptions()
    file = None if path == "-" else Path(path)
    with (
        open_source(file, options.encoding, streaming) as source,
        _opened(source, file.suffix.lower() if file else "", options) as table,
    ):
        yield table
        table.report_other_warnings()


@contextmanager
def open_text(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[Source]:
    """Open a text file that is no table, or stdin for "-"."""
    remedy = "Save it as plain text"
    with open_source(None if path == "-" else Path(path), encoding, streaming=False) as source:
        if not source.is_text:
            raise InputError(
                f"{source.name} isn't a text file. {remedy}, or if it is one, give its --encoding."
            )
        if source.opening.startswith("{\\rtf"):
            raise InputError(f"{source.name} is Rich Text, with its formatting codes. {remedy}.")
        yield source


def _opened(source: Source, suffix: str, options: TableOptions) -> AbstractContextManager[Table]:
    if source.is_zip:
        from samesense.io.tables.xlsx import open_xlsx

        return open_xlsx(source, options)
    if source.is_parquet:
        require_extra("parquet", "Reading Parquet")
        from samesense.io.tables.parquet import read_parquet

        return nullcontext(read_parquet(source))
    source.check_is_text()
    if options.lines:
        return nullcontext(read_lines(source))
    if options.delimiter is None and _MARKUP.match(source.opening):
        raise InputError(
            f"{source.name} is HTML, XML or Rich Text, whatever its name says. Open it in a "
            "spreadsheet and save it as .xlsx or .csv. If it is a table of text, give --delimiter."
        )
    if options.delimiter is None and looks_like_json(source, suffix in JSON_SUFFIXES):
        return nullcontext(read_json_lines(source))
    if options.lines is None and looks_like_lines(source, suffix, options):
        log.info(
            f"{source.name}: each line is read as one text. If it is a table, give --no-lines."
        )
        return nullcontext(read_lines(source))
    return nullcontext(read_delimited(source, options))
