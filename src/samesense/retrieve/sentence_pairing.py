"""Finding each sentence's counterpart in another text, through moves, splits and merges."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from samesense.text.sentences import MAX_SENTENCE_CHARACTERS

ScorePairs = Callable[[Sequence[tuple[str, str]]], Iterable[float]]
_Candidate = tuple[range, range]

# Scoring every pair would be quadratic, so each sentence meets only a few by shared words.
_SHORTLIST = 3
# A runner-up is scored only if its shared words weigh this much of the leader's.
_RIVAL_SHARE = 0.5
# A word in more sentences than this tells little, and would make the shortlist quadratic too.
_MAX_POSTINGS = 200
_STEM_LETTERS = 5
MOST_MERGED = 3
# A merge must bring in this share of the sentence's words to be worth scoring.
_MERGE_GAIN = 0.1


@dataclass(frozen=True)
class Pairing:
    """Consecutive sentences of each text, by index, that were scored as one pair."""

    a: range
    b: range
    score: float


def pair_sentences(
    a: Sequence[str], b: Sequence[str], score: ScorePairs
) -> tuple[list[Pairing], list[Pairing]]:
    """The best pairing of each sentence of `a`, and of each sentence of `b`."""
    forward = set(_candidates(a, b))
    backward = {(in_a, in_b) for in_b, in_a in _candidates(b, a)}
    texts = {
        (in_a, in_b): (joined(a, in_a), joined(b, in_b))
        for in_a, in_b in sorted(forward | backward, key=_simplest_first)
    }
    distinct = list(dict.fromkeys(texts.values()))
    scores = dict(zip(distinct, score(distinct), strict=True))
    best_a: dict[int, Pairing] = {}
    best_b: dict[int, Pairing] = {}
    for (in_a, in_b), pair in texts.items():
        pairing = Pairing(in_a, in_b, float(scores[pair]))
        for best, indexes in ((best_a, in_a), (best_b, in_b)):
            for index in indexes:
                if index not in best or pairing.score > best[index].score:
                    best[index] = pairing
    return [best_a[i] for i in range(len(a))], [best_b[i] for i in range(len(b))]


def joined(sentences: Sequence[str], run: range) -> str:
    return " ".join(sentences[run.start : run.stop])


def _simplest_first(candidate: _Candidate) -> tuple[int, int, int, int]:
    in_a, in_b = candidate
    return len(in_a) + len(in_b), abs(in_a.start - in_b.start), in_a.start, in_b.start


def stems_of(sentence: str) -> frozenset[str]:
    words = re.findall(r"\w+", sentence.lower())
    return frozenset(word[:_STEM_LETTERS] if word.isalpha() else word for word in words)


class SharedWords:
    """One text's sentences, looked up by the words that they share with another's."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._sentences = sentences
        self._stems = [stems_of(sentence) for sentence in sentences]
        self._postings: defaultdict[str, list[int]] = defaultdict(list)
        for index, stems in enumerate(self._stems):
            for stem in stems:
                self._postings[stem].append(index)

    def shortlist(self, wanted: frozenset[str]) -> list[int]:
        """A few likely counterparts, the likeliest first."""
        stems = self._stems
        if len(stems) <= _SHORTLIST:
            return sorted(range(len(stems)), key=lambda index: -len(wanted & stems[index]))
        shared: defaultdict[int, float] = defaultdict(float)
        for stem in sorted(wanted):
            holders = self._postings.get(stem, [])
            if len(holders) <= _MAX_POSTINGS:
                for index in holders:
                    shared[index] += math.log(1 + len(stems) / len(holders))
        fit = {index: weight / math.sqrt(len(stems[index])) for index, weight in shared.items()}
        best = nlargest(_SHORTLIST, fit, key=fit.__getitem__)
        return [index for index in best if fit[index] >= _RIVAL_SHARE * fit[best[0]]]

    def merges(self, wanted: frozenset[str], seed: int) -> Iterator[range]:
        """Grow a run of sentences around `seed` while its neighbours supply missing words."""
        stems = self._stems
        run, missing = range(seed, seed + 1), wanted - stems[seed]
        while len(run) < MOST_MERGED:
            sides = [i for i in (run.stop, run.start - 1) if 0 <= i < len(stems)]
            gains = Counter({side: len(missing & stems[side]) for side in sides})
            if not gains or gains.most_common(1)[0][1] <= _MERGE_GAIN * len(wanted):
                return
            side = gains.most_common(1)[0][0]
            run, missing = (
                range(min(run.start, side), max(run.stop, side + 1)),
                missing - stems[side],
            )
            if sum(len(self._sentences[i]) + 1 for i in run) > MAX_SENTENCE_CHARACTERS:
                return
            yield run


def _candidates(source: Sequence[str], target: Sequence[str]) -> Iterator[_Candidate]:
    shared_words = SharedWords(target)
    copies = {sentence: index for index, sentence in enumerate(target)}

    for index, sentence in enumerate(source):
        here = range(index, index + 1)
        if sentence in copies:
            in_place = index < len(target) and target[index] == sentence
            copy = index if in_place else copies[sentence]
            yield here, range(copy, copy + 1)
            continue
        wanted = stems_of(sentence)
        shortlist = shared_words.shortlist(wanted)
        # A free rewording may share no word, but it usually keeps its place.
        shortlist.append(min(len(target) - 1, int((index + 0.5) * len(target) / len(source))))
        yield from ((here, range(found, found + 1)) for found in shortlist)
        yield from ((here, run) for run in shared_words.merges(wanted, shortlist[0]))
