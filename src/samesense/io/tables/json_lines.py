"""Reading JSON Lines: one object on each line, whose keys are the columns."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from samesense.errors import InputError
from samesense.io.tables.cells import Cell, JsonNumber
from samesense.io.tables.source import Source
from samesense.io.tables.table import Row, Table, check_width

MAX_NESTING = 100

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
# An object, or else an array or Python's spelling, which are better refused than split at commas.
_START = re.compile(rf"(?:\[\s*)?\{{\s*(?:{_STRING}\s*:|\}}|$)|\[\s*$|\[+\s*{_STRING}\s*,.*\],?$")


def looks_like_json(source: Source, named_so: bool) -> bool:
    start = list(islice((line.strip() for line in source.lines() if line.strip()), 5))
    # Where the name says JSON, a broken first line should be reported as broken JSON.
    if named_so and any(line.startswith(("{", "[")) for line in start):
        return True
    return bool(start) and _START.match(start[0]) is not None


def read_json_lines(source: Source) -> Table:
    columns: list[str] = []
    scan = partial(_rows, source, columns)
    # The first pass also finds keys that only late rows have.
    row_count = sum(1 for _ in scan())
    if not row_count:
        raise InputError(f"{source.name} is empty.")
    if source.rest:
        stream = partial(scan, to_the_end=True)
        return Table(source.name, "jsonl", columns, scan, None, stream=stream)
    return Table(source.name, "jsonl", columns, scan, row_count)


def _rows(source: Source, columns: list[str], to_the_end: bool = False) -> Iterator[Row]:
    known = set(columns)
    for number, line in enumerate(source.lines(to_the_end=to_the_end), 1):
        # Files joined end to end keep their byte-order marks.
        if text := line.strip().lstrip("\ufeff"):
            record = _record(text, f"{source.name}, line {number}")
            if not known.issuperset(record):
                columns += [key for key in record if key not in known]
                known.update(record)
                check_width(source.name, number, len(columns))
            yield Row(number, [record.get(key) for key in columns], text)


def _unique_keys(members: list[tuple[str, Cell]]) -> dict[str, Cell]:
    record = dict(members)
    if len(record) < len(members):
        raise InputError("an object has the same key twice. Rename one of them.")
    return record


_DECODER = json.JSONDecoder(
    parse_int=JsonNumber, parse_float=JsonNumber, object_pairs_hook=_unique_keys
)


def _record(text: str, where: str) -> dict[str, Cell]:
    remedy = "JSON Lines has one whole {...} object on each line"
    if text.startswith("["):
        raise InputError(
            f"{where} is a JSON array. {remedy}. To convert an array of objects, run: jq -c '.[]'"
        )
    too_deep = InputError(f"{where} is nested over {MAX_NESTING} deep, which is the limit.")
    try:
        record = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{where} isn't valid JSON ({error.msg}: character {error.pos + 1}). {remedy}."
        ) from None
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except RecursionError:
        raise too_deep from None
    if not isinstance(record, dict):
        raise InputError(f"{where} isn't an object. {remedy}.")
    if text.count("[") + text.count("{") > MAX_NESTING and _depth(record) > MAX_NESTING:
        raise too_deep
    return record


def _depth(value: Cell) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
        depth += 1
    return depth
