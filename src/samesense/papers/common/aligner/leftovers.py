"""Two stages beyond Sultan's nine, for what those leave. Chosen on Edinburgh's train part."""

from collections import Counter

from rapidfuzz.distance import OSA

from samesense.lexicon import wordnet
from samesense.papers.common.aligner.state import Alignment, Link
from samesense.papers.common.aligner.words import IDENTICAL, PARAPHRASE
from samesense.papers.common.syntax import Token

_WORDNET_CLASSES = {
    "N": wordnet.NOUN,
    "V": wordnet.VERB,
    "J": wordnet.ADJECTIVE,
    "R": wordnet.ADVERB,
}
_COMMON_SENSES = 3
_SHORTEST_MISSPELLING = 5
_NEAR = 3


def align_synonyms_and_misspellings(alignment: Alignment) -> None:
    """Content words that PPDB lacks."""
    a, b = alignment.a, alignment.b
    free_a, free_b = (
        [t for t in side.parse.tokens if side.content[t.index] and t.index not in side.taken]
        for side in (a, b)
    )
    found = [
        (x.index, y.index) for x in free_a for y in free_b if _synonyms(x, y) or _misspelt(x, y)
    ]
    alignment.similar |= dict.fromkeys(found, PARAPHRASE)
    alignment.accept_best({link: _support(alignment, link) for link in found})


def align_identical_stop_words(alignment: Alignment) -> None:
    """Those with a link nearby, and those that are the last of their kind in both sentences."""
    candidates = [
        link for link in alignment.candidates(content=False) if alignment.similar[link] == IDENTICAL
    ]
    in_a, in_b = Counter(i for i, _ in candidates), Counter(j for _, j in candidates)
    alignment.accept_best(
        {
            (i, j): support
            for i, j in candidates
            if (support := _support(alignment, (i, j))) or in_a[i] == in_b[j] == 1
        }
    )


def _support(alignment: Alignment, link: Link) -> float:
    """Links close by and on the same side in both sentences; the nearest count most."""
    i, j = link
    return sum(
        1 / (abs(k - i) + abs(m - j))
        for k, m in alignment.links
        if (k - i) * (m - j) > 0 and max(abs(k - i), abs(m - j)) <= _NEAR
    )


def _synonyms(x: Token, y: Token) -> bool:
    pos = _WORDNET_CLASSES.get(x.tag[:1])
    if pos is None or x.tag[:1] != y.tag[:1]:
        return False
    senses_x, senses_y = (wordnet.synsets(t.lemma, pos)[:_COMMON_SENSES] for t in (x, y))
    return not set(senses_x).isdisjoint(senses_y)


def _misspelt(x: Token, y: Token) -> bool:
    """One edit apart, and not both real words."""
    a, b = x.text.lower(), y.text.lower()
    return (
        min(len(a), len(b)) >= _SHORTEST_MISSPELLING
        and (a + b).isalpha()
        and OSA.distance(a, b, score_cutoff=1) == 1
        and not (wordnet.morphy(a) and wordnet.morphy(b))
    )
