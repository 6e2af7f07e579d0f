"""Tables of distinct sentences, with 5% paraphrases and 5% near-misses planted among them."""

import os
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from recipes import splits
from recipes.sources import SourcePair
from samesense.text.normalise import sentence_key

WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
PLANTED_SHARE = 0.05
_SMALL_WORDS = frozenset(
    """a an the of in on at to for with by from and or is are was were be been has have had it its
    that this as s""".split()
)
_AUXILIARY = re.compile(r"(?<=\w )(?:is|are|was|were|will|has|have|had|can)(?= (?!not|no|never)\w)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


Edit = Callable[[str, random.Random], str]


class Planted(NamedTuple):
    original: str
    partner: str
    kind: str


@dataclass(frozen=True)
class Table:
    rows: list[str]
    paraphrases: list[Planted]
    near_misses: list[Planted]
    filler: list[str]


def content_words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.lower())) - _SMALL_WORDS


def overlap(a: str, b: str) -> float:
    words_a, words_b = content_words(a), content_words(b)
    return len(words_a & words_b) / max(1, len(words_a | words_b))


class Distinct:
    """Admits texts unlike all earlier ones, so that a table has no unlabelled duplicates.

    `strict` refuses a text that shares half of the two's content words. Otherwise only one with
    the very same words is refused, which leaves natural look-alikes in the tables that are timed.
    """

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self._seen: set[str] = set()
        self._sizes: list[int] = []
        self._holders: defaultdict[str, list[int]] = defaultdict(list)

    def admits(self, *texts: str) -> bool:
        bags = [content_words(text) for text in texts]
        if not all(bags) or any(map(self._is_like_another, bags)):
            return False
        for bag in bags:
            self._seen.add(" ".join(sorted(bag)))
            for word in bag if self._strict else ():
                self._holders[word].append(len(self._sizes))
            self._sizes.append(len(bag))
        return True

    def _is_like_another(self, bag: frozenset[str]) -> bool:
        shared = Counter(row for word in bag for row in self._holders.get(word, ()))
        alike = (3 * count >= len(bag) + self._sizes[row] for row, count in shared.items())
        return " ".join(sorted(bag)) in self._seen or any(alike)


def changed_number(text: str, rng: random.Random) -> str:
    digits = [match.start() for match in re.finditer(r"[1-9](?![0-9]|st|nd|rd|th)", text)]
    if not digits:
        return text
    at = rng.choice(digits)
    return text[:at] + rng.choice("23456789".replace(text[at], "")) + text[at + 1 :]


def negated(text: str, rng: random.Random) -> str:
    return text if "?" in text else _AUXILIARY.sub(r"\g<0> not", text, count=1)


def changed_name(text: str, rng: random.Random) -> str:
    names = list(_NAME.finditer(text))
    if not names:
        return text
    name = rng.choice(names)
    other = rng.choice(["Dalton", "Lisbon", "Okafor", "Marlow", "Nairobi", "Jensen"])
    return text[: name.start()] + other + text[name.end() :]


def in_turns(sources: Iterable[Iterable[Planted]]) -> Iterator[Planted]:
    """One pair from each source in turn, for as long as any lasts."""
    return (pair for turn in zip_longest(*sources) for pair in turn if pair)


@cache
def _pairs(part: splits.Part) -> list[SourcePair]:
    """Without copies, which are no paraphrases, and no near-misses whatever their label."""
    return [p for p in splits.pairs(part) if sentence_key(p.a) != sentence_key(p.b)]


def paraphrases(part: splits.Part) -> list[list[Planted]]:
    pairs = _pairs(part)
    return [
        [Planted(p.a, p.b, "STS") for p in pairs if (p.gold or 0) >= 4],
        [Planted(p.a, p.b, "PAWS") for p in pairs if (p.family, p.label) == ("paws", "same")],
    ]


def near_misses(part: splits.Part, rng: random.Random) -> list[list[Planted]]:
    pairs = _pairs(part)
    contrary = [p for p in pairs if p.label == "contradiction" and overlap(p.a, p.b) >= 0.5]
    numbers = (Planted(p.a, changed_number(p.a, rng), "number") for p in pairs)
    return [
        [Planted(p.a, p.b, "word swap") for p in pairs if p.label == "different"],
        [Planted(p.a, p.b, "negation") for p in contrary if p.family == "cannot"],
        [Planted(p.a, p.b, "edit") for p in contrary if p.family == "inference"],
        [pair for pair in numbers if pair.original != pair.partner],
    ]


def near_miss_of(pair: Planted, part: splits.Part, rng: random.Random) -> Planted | None:
    """A look-alike of the original: PAWS's own where it has one, else a scripted edit."""
    if swapped := _word_swaps(part).get(pair.original):
        return Planted(pair.original, swapped, "word swap")
    edits = {"number": changed_number, "negation": negated, "name": changed_name}
    made = [Planted(pair.original, edit(pair.original, rng), kind) for kind, edit in edits.items()]
    made = [each for each in made if each.partner != each.original]
    return rng.choice(made) if made else None


@cache
def _word_swaps(part: splits.Part) -> dict[str, str]:
    pairs = _pairs(part)
    same = {frozenset((p.a, p.b)) for p in pairs if p.label == "same"}
    swaps = (each for p in pairs if p.label == "different" for each in [(p.a, p.b), (p.b, p.a)])
    return {text: other for text, other in swaps if frozenset((text, other)) not in same}


@cache
def _other_sentences() -> tuple[list[str], list[str]]:
    """The training part's premises, and WordNet's definitions and examples."""
    if not (WORDNET / "data.noun").is_file():
        raise SystemExit("Install wordnet-base, or set WNSEARCHDIR to a WordNet dict folder.")
    premises = [pair.a for pair in splits.pairs("train", "inference")]
    glosses = (
        piece.strip(' "')
        for name in ("noun", "verb", "adj", "adv")
        for line in (WORDNET / f"data.{name}").read_text("latin-1").splitlines()
        for piece in line.partition(" | ")[2].split(";")
    )
    written = [f"{g[0].upper()}{g[1:].rstrip('.')}." for g in glosses if len(g.split()) >= 5]
    return list(dict.fromkeys(premises)), written


def part_of(filler: str) -> splits.Part:
    """The filler is split too, so that a model may be fitted on look-alikes from the rest."""
    parts: tuple[splits.Part, ...] = ("held_out", "development", "train", "train")
    return parts[zlib.crc32(sentence_key(filler).encode()) % len(parts)]


def _spliced(sentences: Sequence[str], rng: random.Random) -> Iterator[str]:
    """The first third of one sentence, the second of another and the last of a third."""
    while True:
        words: list[str] = []
        for third in range(3):
            source = rng.choice(sentences).split()
            words += source[third * len(source) // 3 : (third + 1) * len(source) // 3]
        yield " ".join(words)


def _without_articles(text: str, rng: random.Random) -> str:
    return re.sub(r" (?:a|an|the)(?= )", "", text)


def _scripted(sentences: Iterable[str], edit: Edit, rng: random.Random) -> Iterator[Planted]:
    pairs = (Planted(text, edit(text, rng), "scripted") for text in sentences)
    return (pair for pair in pairs if pair.original != pair.partner)


def planted_table(size: int, part: splits.Part, seed: int = 0) -> Table:
    """`size` shuffled rows. The training part, which alone fills large tables, is for timing."""
    rng = random.Random(seed)
    distinct = Distinct(strict=part != "train")
    premises, glosses = _other_sentences()

    def drawn(sources: list[list[Planted]], edit: Edit) -> Iterator[Planted]:
        def admitted(pairs: Iterable[Planted]) -> Iterator[Planted]:
            return (pair for pair in pairs if distinct.admits(pair.original, pair.partner))

        yield from in_turns([admitted(rng.sample(source, len(source))) for source in sources])
        if part == "train":
            yield from admitted(_scripted(_spliced(glosses, rng), edit, rng))

    # Both kinds are drawn together, since they compete for PAWS's sentences. A part with too few
    # pairs gives a smaller table, not a smaller share.
    rewordings = drawn(paraphrases(part), _without_articles)
    both = zip(rewordings, drawn(near_misses(part, rng), negated), strict=False)
    same, different = map(list, zip(*islice(both, round(size * PLANTED_SHARE)), strict=True))
    count = len(same)
    others = rng.sample(premises + glosses, len(premises) + len(glosses))
    if part != "train":
        others = [text for text in others if part_of(text) == part]
    candidates = filter(distinct.admits, chain(others, _spliced(others, rng)))
    filler = list(islice(candidates, round(count / PLANTED_SHARE) - 4 * count))
    rows = filler + [text for pair in same + different for text in pair[:2]]
    rng.shuffle(rows)
    return Table(rows, same, different, filler)
