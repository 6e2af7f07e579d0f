"""Tags, entities and dependencies from spaCy's small English model, each text parsed once."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Protocol

from samesense.models.locks import fork_safe_lock
from samesense.papers.common.stanford import collapsed_arcs
from samesense.papers.common.syntax import NO_HEAD, Parse, Phrase, Token
from samesense.resources.spacy_models import SPACY_SMALL

# A text, or its tokens if it is split already.
Source = str | tuple[str, ...]
# The parser's output as JSON-ready rows: [tokens, entities, noun chunks].
Rows = list[list[list[Any]]]

_REMEMBERED_TEXTS = 8192
_BATCH_TEXTS = 128

_lock = fork_safe_lock()
_recent: OrderedDict[Source, Parse] = OrderedDict()


class ParseStore(Protocol):
    def read(self, sources: Sequence[Source]) -> dict[Source, Rows]: ...

    def write(self, parsed: Mapping[Source, Rows]) -> None: ...


_store: ContextVar[ParseStore | None] = ContextVar("parse_store", default=None)


def parse(text: str) -> Parse:
    return parse_many([text])[0]


def parse_many(texts: Iterable[str]) -> list[Parse]:
    """Parse normalised texts, in order. Several times quicker than one at a time."""
    return _parse_sources(list(texts))


def parse_tokenised(sentences: Iterable[Sequence[str]]) -> list[Parse]:
    """Parse sentences whose tokens are given. Offsets refer to the tokens joined by spaces."""
    return _parse_sources([tuple(words) for words in sentences])


@contextmanager
def parses_kept_in(store: ParseStore) -> Iterator[None]:
    """Within the block, look in `store` before parsing, and add new parses to it."""
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)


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
    store = _store.get()
    rows = store.read(missing) if store and missing else {}
    if unseen := [source for source in missing if source not in rows]:
        fresh = dict(zip(unseen, _run_spacy(unseen), strict=True))
        if store:
            store.write(fresh)
        rows |= fresh
    parses |= {source: _from_rows(source, rows[source]) for source in missing}
    _recent.update(parses)
    while len(_recent) > _REMEMBERED_TEXTS:
        _recent.popitem(last=False)
    return parses


@cache
def _pipeline() -> Any:
    folder = SPACY_SMALL.path()
    import spacy

    try:
        return spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise SPACY_SMALL.unreadable(error) from error


def _run_spacy(sources: Sequence[Source]) -> list[Rows]:
    nlp = _pipeline()
    from spacy.tokens import Doc

    # Outside a memory zone, spaCy would keep every new word for the life of the process.
    with nlp.memory_zone():
        inputs = [s if isinstance(s, str) else Doc(nlp.vocab, words=list(s)) for s in sources]
        return [_to_rows(doc) for doc in nlp.pipe(inputs, batch_size=_BATCH_TEXTS)]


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
