"""`diff` on documents made of held-out sentences, with planted edits whose places are known."""

import random
import re
import textwrap
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import samesense
from recipes import splits
from samesense.cli.terminal import print_table
from samesense.text.normalise import sentence_key

NUMBER = re.compile(r"(?<![\w.,])\d+(?![\w]|[.,]\d)")
# The share of a revised document's sentences that gets each edit. The rest are copied.
EDITS = {"paraphrase": 0.15, "near-miss": 0.1, "split or merge": 0.06, "one-sided": 0.1}
MOVED = 0.1


@dataclass
class Planted:
    edit: str
    a: str
    b: str


def is_plain(text: str) -> bool:
    return re.fullmatch(r"[A-Z][^.!?]{20,200}[a-z]{3}\.", text) is not None


def material(part: splits.Part, chance: random.Random) -> dict[str, list[tuple[str, str]]]:
    """Pairs of whole sentences, of which none stands twice."""
    pairs = [pair for pair in splits.pairs(part) if is_plain(pair.a) and is_plain(pair.b)]
    chance.shuffle(pairs)
    seen: set[str] = set()
    found: dict[str, list[tuple[str, str]]] = {"paraphrase": [], "near-miss": [], "other": []}
    for pair in pairs:
        keys = {sentence_key(pair.a), sentence_key(pair.b)}
        if len(keys) == 2 and seen.isdisjoint(keys):
            seen |= keys
            same = pair.label == "same" or (pair.gold or 0) >= 4.5
            near = pair.label in ("contradiction", "different") and pair.family != "inference"
            found["paraphrase" if same else "near-miss" if near else "other"].append(
                (pair.a, pair.b)
            )
    return found


def plant(part: splits.Part, words: int, chance: random.Random, edited: float) -> list[Planted]:
    pools = material(part, chance)

    def spare() -> str:
        return max(pools.values(), key=len).pop()[0]

    shares = [edited * share / sum(EDITS.values()) for share in EDITS.values()]
    planted = []
    while words > 0:
        (edit,) = chance.choices([*EDITS, "copy"], [*shares, 1 - edited])
        if edit == "copy":
            sides = [spare()] * 2
        elif edit == "split or merge":
            first, second = spare(), spare()
            sides = [f"{first} {second}", f"{first[:-1]}, and {second[0].lower()}{second[1:]}"]
        else:
            sides = [spare(), ""] if edit == "one-sided" else list(pools[edit].pop())
        chance.shuffle(sides)
        planted.append(Planted(edit, *sides))
        words -= len(sides[0].split())
    changed = chance.choice(
        [each for each in planted if each.edit == "copy" and NUMBER.search(each.a)]
    )
    changed.edit, changed.b = "number", NUMBER.sub(lambda m: str(int(m[0]) + 1), changed.a, count=1)
    return planted


def document(sentences: list[str], width: int) -> str:
    paragraphs = (" ".join(sentences[i : i + 6]) for i in range(0, len(sentences), 6))
    return "\n\n".join(textwrap.fill(each, width, break_on_hyphens=False) for each in paragraphs)


def documents(planted: list[Planted], chance: random.Random, moved: float) -> tuple[str, str]:
    """The second is wrapped to another width."""
    places = [
        chance.uniform(0, len(planted)) if chance.random() < moved else index
        for index in range(len(planted))
    ]
    b = [planted[index].b for index in sorted(range(len(planted)), key=places.__getitem__)]
    return document([p.a for p in planted if p.a], 72), document([*filter(None, b)], 90)


def outcomes(planted: list[Planted], found: samesense.Diff) -> Iterator[tuple[str, str]]:
    """Each edit, with its segment's status if that has the right sentences."""
    statuses = {
        tuple(" ".join(span.text.split()) if span else "" for span in (each.a, each.b)): each.status
        for each in found.segments
    }
    for each in planted:
        sides = tuple(" ".join(side.split()) for side in (each.a, each.b))
        yield each.edit, statuses.get(sides, "misaligned")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=5000)
    parser.add_argument("--trials", type=int, default=20, help="a quarter as many are revised")
    parser.add_argument("--model", default="default")
    parser.add_argument("--development", action="store_true", help="spare the held-out pairs")
    arguments = parser.parse_args()
    part: splits.Part = "development" if arguments.development else "held_out"
    model = samesense.load(arguments.model)
    samesense.diff("It is 3 kg. Go on.", "It is 4 kg. Go on.", model=model)

    for revise in (False, True):
        trials = max(1, arguments.trials // 4) if revise else arguments.trials
        counts: Counter[tuple[str, str]] = Counter()
        seconds = 0.0
        for seed in range(trials):
            chance = random.Random(seed)
            planted = plant(part, arguments.words, chance, sum(EDITS.values()) * revise)
            a, b = documents(planted, chance, MOVED * revise)
            start = time.process_time()
            found = samesense.diff(a, b, model=model)
            seconds += time.process_time() - start
            counts.update(outcomes(planted, found))
        what = "revised throughout" if revise else "with one changed number"
        print(f"\n{trials} pairs of {arguments.words:,} words, {what}")
        print(f"{seconds / trials:.2f} processor seconds a pair")
        statuses = [*found.counts, "misaligned"]
        edits = sorted({edit for edit, _ in counts})
        rows = [[edit, *(str(counts[edit, status]) for status in statuses)] for edit in edits]
        print_table(["planted", *statuses], rows)


if __name__ == "__main__":
    main()
