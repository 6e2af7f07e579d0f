"""Opening a table of any format. Its content, not its name, says which."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.io.source import COMPRESSED, OLD_OFFICE, PARQUET, ZIP, Source, open_source
from samesense.io.tables.delimited import read_text
from samesense.io.tables.json_rows import looks_like_json, read_json
from samesense.io.tables.table import Table, TableOptions

# Many web applications export such files under the name .xls.
_MARKUP = re.compile(r"\s*(?:<(?:\?xml|!doctype|html|table|meta)\b|\{\\rtf|mime-version:)", re.I)


@contextmanager
def open_table(
    path: str | os.PathLike[str], options: TableOptions | None = None, *, streaming: bool = False
) -> Iterator[Table]:
    """Open the file at `path`, or stdin for "-", and check it to its end.

    With `streaming`, a long pipe is judged by its start instead.
    """
    options = options or TableOptions()
    with open_source(path, options.encoding, streaming) as source:
        table = _read(source, options)
        table.row_count = None if source.pipe else table.row_count
        table.needs_mark = table.format == "sheet" or not source.is_plain_utf8
        yield table
        table.report_other_warnings()


def _read(source: Source, options: TableOptions) -> Table:
    if source.start.startswith((ZIP, OLD_OFFICE)):
        from samesense.io.tables.sheets import read_workbook

        return read_workbook(source, options)
    if source.start.startswith(PARQUET):
        require_extra("parquet", "Reading Parquet")
        from samesense.io.tables.parquet import read_parquet

        return read_parquet(source)
    if source.start.startswith(COMPRESSED):
        raise InputError(f"{source.name} is compressed. Unpack it, or pipe it in unpacked.")
    is_told = options.lines or options.delimiter
    if source.start.startswith(b"%PDF-") or (_MARKUP.match(source.opening) and not is_told):
        raise InputError(
            f"{source.name} is HTML, XML, Rich Text or PDF, whatever its name says. Save its table "
            "as .xlsx or .csv. If it is a table of text already, give --delimiter."
        )
    if not is_told and looks_like_json(source):
        return read_json(source)
    return read_text(source, options)
