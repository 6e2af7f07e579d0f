"""Pairs made by rule from training sentences: small edits whose effect on meaning is known."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from recipes.distilling.spellings import in_words
from samesense.models.inputs import Pair

Edit = Callable[[str, random.Random], str | None]

_CONTRACTIONS = {
    "can't": "cannot",
    "won't": "will not",
    "don't": "do not",
    "doesn't": "does not",
    "didn't": "did not",
    "isn't": "is not",
    "aren't": "are not",
    "wasn't": "was not",
    "I'm": "I am",
    "we're": "we are",
    "you're": "you are",
}
_COMMON_WORD_SHARE = 0.008
_AUXILIARY = re.compile(r"(?<=\w )(?:is|are|was|were|will|should|must)(?= (?!not|no|never)\w)")
_COORDINATED = re.compile(
    r"\b([a-z]{4,}s|[A-Z][a-z]{3,}) (and|or) ([a-z]{4,}s|[A-Z][a-z]{3,})(?=[.?,])"
)
_FROM_TO = re.compile(r"\bfrom ((?:the )?\w+) to ((?:the )?\w+)(?=[.?,]| (?:in|on|at|by|for)\b)")


def _punctuation(text: str, rng: random.Random) -> str | None:
    bare = text.rstrip(".?!")
    return rng.choice([bare, bare.replace(",", "").replace("'", ""), f"{bare}!", f'"{text}"'])


def _typo(text: str, rng: random.Random) -> str | None:
    words = list(re.finditer(r"\b[a-z]{7,}\b", text))
    if not words:
        return None
    word = rng.choice(words)
    at = rng.randrange(word.start() + 3, word.end() - 2)
    return text[:at] + rng.choice([text[at + 1], text[at + 1] + text[at]]) + text[at + 2 :]


def _contraction(text: str, rng: random.Random) -> str | None:
    for short, full in _CONTRACTIONS.items():
        for old, new in ((short, full), (full, short)):
            if re.search(rf"\b{old}\b", text):
                return re.sub(rf"\b{old}\b", new, text, count=1)
    return None


def _number_in_words(text: str, rng: random.Random) -> str | None:
    return re.sub(r"(?<= )([2-9]|1[0-2])(?= [a-z])", lambda n: in_words(int(n[0])), text)


def _list_order(text: str, rng: random.Random) -> str | None:
    def swapped(match: re.Match[str]) -> str:
        # A modifier or a longer name before the first item would move to the other one.
        free = re.search(r"\b(?:of|for|in|with|to|between) $", text[: match.start()])
        return f"{match[3]} {match[2]} {match[1]}" if free else match[0]

    return _COORDINATED.sub(swapped, text)


def _other_number(text: str, rng: random.Random) -> str | None:
    digits = [match.start() for match in re.finditer(r"[1-9]", text)]
    if not digits:
        return None
    at = rng.choice(digits)
    return text[:at] + rng.choice("123456789".replace(text[at], "")) + text[at + 1 :]


def _negation(text: str, rng: random.Random) -> str | None:
    # A negated question mostly asks the same thing.
    return None if "?" in text else _AUXILIARY.sub(r"\g<0> not", text, count=1)


def _direction(text: str, rng: random.Random) -> str | None:
    return _FROM_TO.sub(r"from \2 to \1", text, count=1)


HARMLESS: tuple[Edit, ...] = (_punctuation, _typo, _contraction, _number_in_words, _list_order)
CONFLICTING: tuple[Edit, ...] = (_other_number, _negation, _direction)


def edited(
    sentences: Sequence[str], edits: Sequence[Edit], each: int, rng: random.Random
) -> Iterator[Pair]:
    """Up to `each` pairs of a sentence and its edit, for each kind of edit."""
    for edit in edits:
        made = 0
        for sentence in rng.sample(sentences, len(sentences)):
            changed = edit(sentence, rng)
            if changed and changed != sentence:
                yield sentence, changed
                made += 1
                if made == each:
                    break


def neighbours(sentences: Sequence[str]) -> list[Pair]:
    """Each sentence with the one that shares most of its rarer words: alike, often unrelated."""
    words = [set(re.findall(r"[a-z]+", sentence.lower())) for sentence in sentences]
    holders = defaultdict(list)
    for index, held in enumerate(words):
        for word in held:
            holders[word].append(index)
    found = set()
    for index, held in enumerate(words):
        shared: defaultdict[int, float] = defaultdict(float)
        for word in sorted(held):
            for other in holders[word]:
                if other != index:
                    shared[other] += len(holders[word]) ** -0.3 / len(held | words[other])
        if shared:
            best = max(shared, key=shared.__getitem__)
            found.add((min(index, best), max(index, best)))
    return [(sentences[first], sentences[second]) for first, second in sorted(found)]


def substitutions(sentences: Sequence[str], count: int, rng: random.Random) -> list[Pair]:
    """Sentences with one content word changed for another that was seen after the same word."""
    uses = Counter(word for sentence in sentences for word in re.findall(r"[a-z]+", sentence))
    slots = [
        slot
        for sentence in sentences
        for slot in re.finditer(r"(?=\b(\w+) ([a-z]{4,})\b)", sentence)
        if uses[slot[2]] < _COMMON_WORD_SHARE * len(sentences)
    ]
    followers = defaultdict(list)
    for slot in slots:
        followers[slot[1]].append(slot[2])
    made = []
    for slot in rng.sample(slots, len(slots)):
        text, word = slot.string, rng.choice(followers[slot[1]])
        # Words that start alike are mostly forms of one word.
        if word[:4] != slot[2][:4]:
            made.append((text, text[: slot.start(2)] + word + text[slot.end(2) :]))
    return made[:count]
