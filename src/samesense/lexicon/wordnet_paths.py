"""How near two meanings, or two words, lie in WordNet's hierarchy."""

from collections.abc import Mapping
from functools import lru_cache

from samesense.lexicon.wordnet import Synset, synsets


def lowest_common_hypernyms(a: Synset, b: Synset) -> list[Synset]:
    """The shared ancestors of greatest `max_depth`, by name. A synset is its own ancestor."""
    shared = a.ancestors.keys() & b.ancestors.keys()
    deepest = max((ancestor.max_depth for ancestor in shared), default=0)
    return sorted((s for s in shared if s.max_depth == deepest), key=lambda s: s.name)


def path_similarity(a: Synset, b: Synset) -> float:
    """1 / (1 + links on the shortest path through a shared ancestor); 0 without one."""
    return _closeness(a.ancestors, b.ancestors)


def best_path_similarity(x: str, y: str) -> float:
    """The best `path_similarity` over all senses of two words."""
    return _closeness(_nearest_ancestors(x), _nearest_ancestors(y))


def _closeness(up_a: Mapping[Synset, int], up_b: Mapping[Synset, int]) -> float:
    paths = [up_a[shared] + up_b[shared] for shared in up_a.keys() & up_b.keys()]
    return 1 / (1 + min(paths)) if paths else 0.0


@lru_cache(1 << 14)
def _nearest_ancestors(word: str) -> dict[Synset, int]:
    """The fewest links from any of the word's senses, which spares comparing them in pairs."""
    nearest: dict[Synset, int] = {}
    for synset in synsets(word):
        for ancestor, links in synset.ancestors.items():
            nearest[ancestor] = min(links, nearest.get(ancestor, links))
    return nearest
