"""Building what the measures look things up in, from the user's resources or the substitutes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from samesense.errors import InputError, ResourceError
from samesense.models.saved import SavedModel, pack_arrays
from samesense.papers.common.aligner import PARAPHRASES_FILE, default_paraphrases
from samesense.papers.common.checkpoints import Arrays, Checkpoints, digest
from samesense.papers.common.data import numbered_lines
from samesense.papers.common.vectors import load_vectors, word2vec_sample
from samesense.papers.sopa import measures
from samesense.papers.sopa.geography import gazetteer_arrays, geonames_places, instances_of
from samesense.papers.sopa.model import KIND
from samesense.papers.sopa.retrieval import index_arrays
from samesense.progress import log
from samesense.resources import corpora
from samesense.resources.nltk_data import INFORMATION_CONTENT, nltk_item

_TRIPLE = re.compile(r'<[^>]+>\s+<[^>]+>\s+"((?:[^"\\]|\\.)*)"(?:@([\w-]+))?\s*(?:<[^>]+>\s*)?\.')
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))")


@dataclass(frozen=True)
class Sources:
    """The user's own resources. None chooses the substitute."""

    news_corpus: Path | None = None
    web_corpus: Path | None = None
    entity_labels: Path | None = None
    vectors: Path | None = None
    conceptual: str = "wu-palmer"


def model_without_forest(sources: Sources, checkpoints: Checkpoints) -> SavedModel:
    stages: Mapping[str, tuple[object, Callable[[], Arrays]]] = {
        measures.ENTITIES: (_state(sources.entity_labels), lambda: _titles(sources.entity_labels)),
        measures.NEWS: (_state(sources.news_corpus), lambda: _news(sources.news_corpus)),
        measures.WEB: (_state(sources.web_corpus), lambda: _web(sources.web_corpus)),
        measures.PLACES: (None, gazetteer_arrays),
        measures.CONCEPT_COUNTS: (None, _concept_counts),
    }
    # The user's files come first, so that a fault in one shows before any long download.
    own_vectors = load_vectors(sources.vectors) if sources.vectors else None
    if own_vectors:
        own_vectors.of_common_words()
    log.info("Indexing the corpora, entities and places")
    files = {
        name: pack_arrays(checkpoints.depending_on(source=source).arrays(name, build))
        for name, (source, build) in sorted(stages.items(), key=lambda stage: not stage[1][0])
    }
    files[PARAPHRASES_FILE] = default_paraphrases().content
    settings: dict[str, Any] = {
        "conceptual": sources.conceptual,
        "vectors": dict((own_vectors or word2vec_sample()).description),
    }
    return SavedModel(KIND, files, settings)


def _state(path: Path | None) -> str | None:
    """Changes whenever the user's files do."""
    if path is None:
        return None
    return digest(
        [(str(f.absolute()), f.stat().st_size, f.stat().st_mtime_ns) for f in files_of(path)]
    )


def _news(path: Path | None) -> Arrays:
    documents = read_documents(path) if path else corpora.reuters_documents()
    return index_arrays(documents, str(path or "Reuters"))


def _web(path: Path | None) -> Arrays:
    if path:
        return index_arrays(read_documents(path), str(path))
    return index_arrays(chain(corpora.brown_documents(), corpora.web_text_documents()), "Brown")


def _titles(path: Path | None) -> Arrays:
    # Each entity is given by its names; a name that is taken already goes to its first owner.
    entities = ([label] for label in read_labels(path)) if path else _named_things()
    owners: dict[str, int] = {}
    for number, names in enumerate(entities):
        for name in names:
            owners.setdefault(name, number)
    arrays = index_arrays(owners, str(path or "WordNet"))
    return {**arrays, "entities": np.array(list(owners.values()), dtype=np.int32)}


def _named_things() -> Iterable[list[str]]:
    for instance in instances_of("entity.n.01"):
        yield [name.replace("_", " ") for name in instance.lemma_names]
    yield from ([name] for name, _ in geonames_places())


def _concept_counts() -> Arrays:
    """The British National Corpus's count of each noun concept, by its WordNet 3.0 offset."""
    file = nltk_item(INFORMATION_CONTENT) / "ic-bnc-add1.dat"
    try:
        rows = [line.split() for line in file.read_text(encoding="ascii").splitlines()[1:]]
        counts = {int(row[0][:-1]): float(row[1]) for row in rows if row and row[0].endswith("n")}
    except (OSError, ValueError, IndexError) as error:
        raise ResourceError(f"Couldn't read {file}: {error}. Download it again.") from error
    return {"offsets": np.array(list(counts)), "counts": np.array(list(counts.values()))}


def files_of(path: Path) -> list[Path]:
    """The file itself, or the visible files at any depth of a folder."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}.")
    if not path.is_dir():
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    )


def read_documents(path: Path) -> Iterator[str]:
    """A file holds one document on each line; a folder holds one in each file."""
    if path.is_dir():
        return ("\n".join(line for _, line in numbered_lines(file)) for file in files_of(path))
    return (line for _, line in numbered_lines(path))


def read_labels(path: Path) -> Iterator[str]:
    """The English labels of an N-Triples file, such as DBpedia's labels_en.ttl.bz2."""
    for file in files_of(path):
        for number, line in numbered_lines(file):
            if line.startswith("#"):
                continue
            triple = _TRIPLE.fullmatch(line)
            if triple is None:
                raise InputError(
                    f"{file}, line {number:,}: not a label triple. Give DBpedia's labels file, "
                    'whose lines read <resource> <label> "Title"@en .'
                )
            if (triple[2] or "en").lower().partition("-")[0] == "en":
                yield _ESCAPE.sub(_unescaped, triple[1])


def _unescaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return " " if escape[3] in "tnrbf" else escape[3]
    return chr(int(escape[1] or escape[2], 16))
