"""Measure 11's first half: linking a sentence's noun phrases to an inventory of entities."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from samesense.papers.common.syntax import Parse
from samesense.papers.sopa.retrieval import SearchIndex

_HITS_PER_PHRASE = 5


class EntityLinker:
    """An index of titles, and `entities`: the number of the entity that each title names."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._titles = SearchIndex(arrays)
        self._entities = arrays["entities"]

    def link(self, parse: Parse) -> dict[int, float]:
        """Each entity that a noun phrase finds, with its best score."""
        linked: dict[int, float] = {}
        for phrase in parse.noun_chunks:
            if all(token.pos == "PRON" for token in parse.tokens[phrase.start : phrase.end]):
                continue
            hits = self._titles.search(parse.text_of(phrase), _HITS_PER_PHRASE)
            for title, score in hits.top(_HITS_PER_PHRASE).items():
                entity = int(self._entities[title])
                linked[entity] = max(score, linked.get(entity, 0.0))
        return linked
