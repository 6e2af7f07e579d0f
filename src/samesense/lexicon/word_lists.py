"""Our own model-written word lists: grammar words, synonyms, opposites and alternatives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations
from pathlib import Path

Groups = Mapping[str, frozenset[int]]


def _lines(name: str) -> Iterator[str]:
    text = (Path(__file__).with_name("lists") / f"{name}.txt").read_text("utf-8")
    return (line for line in text.splitlines() if line and not line.startswith("#"))


def _classes(name: str) -> Iterator[tuple[str, str]]:
    for line in _lines(name):
        label, entries = line.split(": ")
        yield from ((label, entry) for entry in entries.split(", "))


def _numbered(groups: Iterable[tuple[int, str]]) -> Groups:
    found: defaultdict[str, set[int]] = defaultdict(set)
    for number, group in groups:
        for word in group.split(", "):
            found[word].add(number)
    return {word: frozenset(numbers) for word, numbers in found.items()}


@cache
def grammar() -> Mapping[str, tuple[str, str]]:
    """Each closed-class word or phrase's class, and the word that names its equivalents."""
    return _equivalents("grammar")


@cache
def record_words() -> Mapping[str, tuple[str, str]]:
    """The same for the words of names, addresses and product lines."""
    return _equivalents("records")


def _equivalents(name: str) -> Mapping[str, tuple[str, str]]:
    table: dict[str, tuple[str, str]] = {}
    for label, entry in _classes(name):
        for word in entry.split("/"):
            table.setdefault(word, (label, entry.partition("/")[0]))
    return table


@cache
def word_class(name: str) -> frozenset[str]:
    """One of the classes in classes.txt."""
    return frozenset(entry for label, entry in _classes("classes") if label == name)


@cache
def phrase_openers(name: str) -> frozenset[str]:
    """The first words of a class's phrases."""
    return frozenset(entry.split()[0] for entry in word_class(name) if " " in entry)


@cache
def synonym_groups() -> Groups:
    return _numbered(enumerate(_lines("synonyms")))


@cache
def category_groups() -> Groups:
    return _numbered(enumerate(_lines("categories")))


@cache
def poles() -> Groups:
    """The sides that each word is on. Side n is the opposite of side -n; odd ones are converses."""
    sides: list[tuple[int, str]] = []
    for row, line in enumerate(_lines("opposites"), 1):
        number = 2 * row + (" <> " in line)
        sides += zip((number, -number), line.replace(" <> ", " | ").split(" | "), strict=True)
    return _numbered(sides)


@cache
def operator_clashes() -> Mapping[tuple[str, str], tuple[str, float]]:
    """The kind and strength of the difference between two grammar words, where there is one."""
    clashes: dict[tuple[str, str], tuple[str, float]] = {}
    for line in _lines("operators"):
        label, words = line.split(": ")
        kind, strength = label.split()
        for pair in permutations(words.split(", "), 2):
            clashes.setdefault(pair, (kind, float(strength)))
    return clashes


@cache
def listed_phrases() -> Mapping[str, frozenset[str]]:
    """The second words of the lists' phrases, by their first."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for phrase in (*synonym_groups(), *category_groups(), *poles()):
        first, *rest = phrase.split()
        found[first].update(rest[:1])
    return {first: frozenset(seconds) for first, seconds in found.items()}
