"""Parses on disk, which both reproductions share."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from samesense.errors import ResourceError
from samesense.papers.common.parsing import Rows, Source, parses_kept_in
from samesense.resources.locations import home

# The name changes with the parser's model or the layout of its rows.
_FILE_NAME = "parses-en_core_web_sm-3.8-1.sqlite"
_WAIT_SECONDS = 120


@contextmanager
def cached_parses() -> Iterator[None]:
    """Within the block, this thread parses no text that any such block has parsed before."""
    path = home() / "cache" / _FILE_NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    with parses_kept_in(_Database(path)):
        yield


class _Database:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, sources: Sequence[Source]) -> dict[Source, Rows]:
        query = "SELECT rows FROM parses WHERE source = ?"
        with self._connected() as database:
            found = {s: database.execute(query, [json.dumps(s)]).fetchone() for s in sources}
        return {source: json.loads(row[0]) for source, row in found.items() if row}

    def write(self, parsed: Mapping[Source, Rows]) -> None:
        rows = [(json.dumps(source), json.dumps(rows)) for source, rows in parsed.items()]
        with self._connected() as database:
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # One connection for each batch: a connection must not cross a fork.
        try:
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS parses (source PRIMARY KEY, rows)")
                yield database
        except sqlite3.Error as error:
            raise ResourceError(
                f"Couldn't use the cache {self._path}: {error}. Delete it and run again."
            ) from error
