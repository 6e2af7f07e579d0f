"""Tags, entities and dependencies from spaCy's small English model, each text parsed once."""

import json
import sqlite3
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from samesense.errors import ResourceError
from samesense.models.locks import fork_safe_lock
from samesense.papers.common.syntax import NO_HEAD, Parse, Phrase, Token, collapsed_arcs
from samesense.resources.locations import home
from samesense.resources.spacy_models import SPACY_SMALL

# A text, or its tokens if it is split already.
Source = str | tuple[str, ...]
# The parser's output as JSON-ready rows: [tokens, entities, noun chunks].
Rows = list[list[list[Any]]]

_REMEMBERED_TEXTS = 8192
_BATCH_TEXTS = 128

_lock = fork_safe_lock()
_recent: OrderedDict[Source, Parse] = OrderedDict()
_database: ContextVar[Path | None] = ContextVar("parse_database", default=None)
# The name changes with the parser's model or the layout of its rows.
_FILE_NAME = "parses-en_core_web_sm-3.8-1.sqlite"
_WAIT_SECONDS = 120


def parse(text: str) -> Parse:
    return parse_many([text])[0]


def parse_many(texts: Iterable[str]) -> list[Parse]:
    """Parse normalised texts, in order. Several times quicker than one at a time."""
    return _parse_sources(list(texts))


def parse_tokenised(sentences: Iterable[Sequence[str]]) -> list[Parse]:
    """Parse sentences whose tokens are given. Offsets refer to the tokens joined by spaces."""
    return _parse_sources([tuple(words) for words in sentences])


@contextmanager
def cached_parses() -> Iterator[None]:
    """Within the block, this thread keeps its parses on disk, where both reproductions look."""
    path = home() / "cache" / _FILE_NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    token = _database.set(path)
    try:
        yield
    finally:
        _database.reset(token)


def _parse_sources(sources: Sequence[Source]) -> list[Parse]:
    distinct = list(dict.fromkeys(sources))
    parses: dict[Source, Parse] = {}
    for start in range(0, len(distinct), _BATCH_TEXTS):
        with _lock:
            parses |= _parse_batch(distinct[start : start + _BATCH_TEXTS])
    return [parses[source] for source in sources]


def _parse_batch(sources: Sequence[Source]) -> dict[Source, Parse]:
    parses = {source: _recent.pop(source) for source in sources if source in _recent}
    missing = [source for source in sources if source not in parses]
    path = _database.get()
    rows = _stored_rows(missing, path) if path and missing else _run_spacy(missing)
    parses |= {source: _from_rows(source, rows[source]) for source in missing}
    _recent.update(parses)
    while len(_recent) > _REMEMBERED_TEXTS:
        _recent.popitem(last=False)
    return parses


def _stored_rows(sources: Sequence[Source], path: Path) -> dict[Source, Rows]:
    """Those that the database lacks are parsed, and added to it."""
    # One connection for each batch: a connection must not cross a fork.
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS parses (source PRIMARY KEY, rows)")
            query = "SELECT rows FROM parses WHERE source = ?"
            found = {s: database.execute(query, [json.dumps(s)]).fetchone() for s in sources}
            fresh = _run_spacy([source for source, row in found.items() if not row])
            added = [(json.dumps(source), json.dumps(rows)) for source, rows in fresh.items()]
            database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", added)
    except sqlite3.Error as error:
        raise ResourceError(
            f"Couldn't use the cache {path}: {error}. Delete it and run again."
        ) from error
    return {source: json.loads(row[0]) for source, row in found.items() if row} | fresh


@cache
def _pipeline() -> Any:
    folder = SPACY_SMALL.path()
    import spacy

    try:
        return spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise SPACY_SMALL.unreadable(error) from error


def _run_spacy(sources: Sequence[Source]) -> dict[Source, Rows]:
    if not sources:
        return {}
    nlp = _pipeline()
    from spacy.tokens import Doc

    # Outside a memory zone, spaCy would keep every new word for the life of the process.
    with nlp.memory_zone():
        inputs = [s if isinstance(s, str) else Doc(nlp.vocab, words=list(s)) for s in sources]
        docs = nlp.pipe(inputs, batch_size=_BATCH_TEXTS)
        return dict(zip(sources, map(_to_rows, docs), strict=True))


def _to_rows(doc: Any) -> Rows:
    tokens = [
        [t.idx, t.idx + len(t), t.lemma_.lower(), t.tag_, t.pos_, t.ent_type_, head, t.dep_]
        for t in doc
        for head in [NO_HEAD if t.head.i == t.i else t.head.i]
    ]
    entities = [[span.start, span.end, span.label_] for span in doc.ents]
    chunks = [[span.start, span.end, "NP"] for span in doc.noun_chunks] if tokens else []
    return [tokens, entities, chunks]


def _from_rows(source: Source, rows: Rows) -> Parse:
    text = source if isinstance(source, str) else " ".join(source)
    token_rows, entities, chunks = rows
    tokens = tuple(Token(i, text[row[0] : row[1]], *row) for i, row in enumerate(token_rows))
    return Parse(
        text,
        tokens,
        tuple(Phrase(*row) for row in entities),
        tuple(Phrase(*row) for row in chunks),
        collapsed_arcs(tokens),
    )
