"""Reading JSON Lines and JSON arrays. Each object is a row, and its keys are the columns."""

import json
import re
from collections.abc import Iterator

from samesense.errors import InputError
from samesense.io.source import Source
from samesense.io.tables.cells import Cell, JsonNumber, as_json
from samesense.io.tables.table import JSON_SUFFIXES, Row, Table, check_width

MAX_NESTING = 100
#: An array is held in memory, where it takes several times its size.
MAX_ARRAY_BYTES = 256 << 20

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
# Lists of texts and Python's spelling too, which are better refused than split at their commas.
_START = re.compile(rf"\s*(?:(?:\[\s*)?\{{\s*(?:{_STRING}\s*:|\}})|\[[\[\s]*{_STRING}\s*,)")
_REMEDY = "Give one whole {...} object on each line, or one array of objects"


def looks_like_json(source: Source) -> bool:
    # Where the name says JSON, a broken first line should be reported as broken JSON.
    is_named = source.name.lower().endswith(JSON_SUFFIXES)
    return bool(
        _START.match(source.opening) or (is_named and re.search(r"(?m)^\s*[{[]", source.opening))
    )


def read_json(source: Source) -> Table:
    columns: dict[str, None] = {}
    names: list[str] = []
    array = _array(source) if source.opening.lstrip().startswith("[") else None

    def scan() -> Iterator[Row]:
        for number, text in enumerate(source.lines() if array is None else array, 1):
            where = f"{source.name}, {'line' if array is None else 'row'} {number}"
            if not text.strip():
                continue
            if not isinstance(record := _parsed(text, where), dict):
                raise InputError(f"{where} isn't an object. {_REMEDY}.")
            if not record.keys() <= columns.keys():
                columns.update(dict.fromkeys(record))
                names[:] = columns
                check_width(source.name, number, len(names))
            yield Row(number, list(map(record.get, names)), text.strip())

    # The first pass also finds keys that only late rows have.
    if not (row_count := sum(1 for _ in scan())):
        raise InputError(f"{source.name} is empty.")
    return Table(source, "jsonl" if array is None else "json", names, scan, row_count)


def _array(source: Source) -> list[str]:
    source.wait_for_the_end()
    if source.size > MAX_ARRAY_BYTES:
        raise InputError(
            f"{source.name} is a JSON array of over {MAX_ARRAY_BYTES >> 20} MiB, which is the "
            "limit. JSON Lines has none. To convert it, run: jq -c '.[]'"
        )
    items = _parsed("".join(source.lines(MAX_ARRAY_BYTES)), source.name)
    assert isinstance(items, list)
    return list(map(as_json, items))


def _parsed(text: str, where: str) -> Cell:
    try:
        level = [value := _DECODER.decode(text)]
        for _ in range(MAX_NESTING * (text.count("[") + text.count("{") > MAX_NESTING)):
            inside = (each.values() if isinstance(each, dict) else each for each in level)
            level = [v for values in inside for v in values if isinstance(v, dict | list)]
        if level and level[0] is not value:
            raise RecursionError
    except RecursionError:
        raise InputError(f"{where} is nested over {MAX_NESTING} deep, the limit.") from None
    except ValueError as error:
        cause = str(error).replace("line 1 ", "")
        raise InputError(f"{where} isn't valid JSON ({cause}). {_REMEDY}.") from None
    return value


def _unique_keys(members: list[tuple[str, Cell]]) -> dict[str, Cell]:
    if len(record := dict(members)) < len(members):
        raise ValueError("an object has the same key twice")
    return record


_DECODER = json.JSONDecoder(
    parse_int=JsonNumber, parse_float=JsonNumber, object_pairs_hook=_unique_keys
)
