"""Pairs that differ only in the order of their words, which may or may not matter.

PAWS teaches this, but it has few pairs, and a network soon learns their names by heart.
"""

import calendar
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from recipes import splits
from recipes.distilling.examples import Example, labelled
from recipes.sources import SourcePair

_CAPITALS = re.compile(r"(?<![\w'-])(?:[A-Z]\w?\. |[A-Z][\w-]* )*[A-Z][\w-]+(?![\w'-])")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_LISTED = re.compile(r"(?:,? (?:and|or) |, )(?:[A-Z][\w ]*?(?:,? (?:and|or) |, ))*")
_JOINED = re.compile(r",? (?:and|or) ")
_BEFORE_A_LIST = re.compile(r"(?:\b(?:of|for|in|with|to|by|between|as|include)|,) $")
_OPENING = re.compile(r"((?:In|On|By|During|After|Since) [^,;]{3,30}), ([^,;]+)\.")
_CLOSING = re.compile(r"([^,;]+) ((?:in|on|by|during|since) (?:\w+ ){0,2}\d{4})\.")
_CLAUSES = re.compile(r"((?:The|He|She|It|They) [^,;]+), and ((?:the|he|she|it|they) [^,;]+)\.")
_ENCYCLOPAEDIC = ("paws", "cannot/wikifactcheck", "inference/nli-new", "inference/nli-semi")
_MAX_CHARACTERS = 170
_OF_EACH_LABEL = 4000

_Two = tuple[re.Match[str], re.Match[str]]


def swap_examples(seed: int) -> list[Example]:
    rng = random.Random(seed)
    train = [pair for pair in splits.pairs("train") if pair.source.startswith(_ENCYCLOPAEDIC)]
    paws = [pair for pair in train if pair.family == "paws"]
    sentences = sorted({pair.a for pair in train if len(pair.a) <= _MAX_CHARACTERS})
    made = [*_renamed(paws, rng), *_spoilt(paws, rng), *_reordered(sentences, rng)]
    # These take PAWS's targets, so no teacher is asked.
    pairs = (SourcePair("paws/generated", row, *each) for row, each in enumerate(made))
    return labelled(pairs, lambda asked: [])


def _renamed(paws: Sequence[SourcePair], rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """Other names in both texts leave the label as it was."""
    names = sorted({name for pair in paws for name in _spellings(pair.a)})
    for pair in paws:
        shared = sorted(_spellings(pair.a) & _spellings(pair.b))
        if shared:
            others = dict(zip(shared, rng.sample(names, len(shared)), strict=True))
            yield _replaced(pair.a, others), _replaced(pair.b, others), pair.label


def _replaced(text: str, others: dict[str, str]) -> str:
    longest_first = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
    return re.sub(rf"\b(?:{longest_first})\b", lambda name: others[name[0]], text)


def _spoilt(paws: Sequence[SourcePair], rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """A paraphrase with a swap in it, which keeps the rewording that would distract from it."""
    for pair in paws:
        kept, changed = rng.sample([pair.a, pair.b], 2)
        if pair.label == "same" and (apart := _in_other_roles(changed)):
            yield kept, _swapped(rng.choice(apart)), "different"


def _reordered(sentences: Sequence[str], rng: random.Random) -> list[tuple[str, str, str]]:
    same, different = [], []
    for text in sentences:
        if harmless := list(_harmless_orders(text)):
            same.append((text, rng.choice(harmless), "same"))
        if apart := _in_other_roles(text):
            # Both changes at once, or a moved phrase would itself vouch for a pair.
            start = rng.choice([text, *harmless])
            different.append((start, _swapped(rng.choice(apart)), "different"))
    count = min(len(same), len(different), _OF_EACH_LABEL)
    return rng.sample(same, count) + rng.sample(different, count)


def _harmless_orders(text: str) -> Iterator[str]:
    for first, second in _twos(_names(text)):
        before, after = text[: first.start()], text[second.end() :]
        # A word before the first name, or after the second, might belong to that one alone.
        is_free = _BEFORE_A_LIST.search(before) and after.startswith((".", ","))
        if is_free and _JOINED.fullmatch(_between(first, second)):
            yield _swapped((first, second))
    if opening := _OPENING.fullmatch(text):
        yield f"{_capital(opening[2])} {_small(opening[1])}."
    elif (closing := _CLOSING.fullmatch(text)) and " and " not in text:
        yield f"{_capital(closing[2])}, {_small(closing[1])}."
    if clauses := _CLAUSES.fullmatch(text):
        yield f"{_capital(clauses[2])}, and {_small(clauses[1])}."


def _in_other_roles(text: str) -> list[_Two]:
    """Two names, or two years, that aren't items of one list."""
    twos = [*_twos(_names(text)), *_twos(_YEAR.finditer(text))]
    return [two for two in twos if not _LISTED.fullmatch(_between(*two))]


def _names(text: str) -> Iterator[re.Match[str]]:
    for run in _CAPITALS.finditer(text):
        common = [word in _common_words() for word in run[0].lower().split()]
        if not all(common) and not (run.start() == 0 and common[0]):
            yield run


def _spellings(text: str) -> set[str]:
    return {name[0] for name in _names(text)}


@cache
def _common_words() -> frozenset[str]:
    uses = Counter(w for pair in splits.pairs("train") for w in re.findall(r"\w+", pair.a)[1:])
    plain = [word for word in uses if word.islower() and 4 * uses[word] > uses[word.title()]]
    return frozenset([*plain, *map(str.lower, calendar.month_name)])


def _twos(matches: Iterator[re.Match[str]]) -> list[_Two]:
    found = combinations(matches, 2)
    return [(x, y) for x, y in found if set(x[0].split()).isdisjoint(y[0].split())]


def _between(first: re.Match[str], second: re.Match[str]) -> str:
    return first.string[first.end() : second.start()]


def _swapped(two: _Two) -> str:
    first, second = two
    before, after = first.string[: first.start()], first.string[second.end() :]
    return f"{before}{second[0]}{_between(first, second)}{first[0]}{after}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _small(text: str) -> str:
    """The network ignores case, so a name may lose its capital."""
    return text[0].lower() + text[1:]
