"""Seeded pairs of known kinds, for labelling by any policy. No two share a text."""

import csv
import itertools
import random

_PEOPLE = "clerk nurse driver farmer teacher baker pilot judge tailor dentist".split()
_THINGS = "chairs lamps boxes kettles ladders blankets carpets mirrors baskets candles".split()
_PLACES = "market harbour station library school hospital".split()
_OTHERS = {
    "reworded": "The {who} purchased four red {what} at the {where}.",
    "number": "The {who} bought nine red {what} at the {where}.",
    "colour": "The {who} bought four green {what} at the {where}.",
    "negated": "The {who} never bought four red {what} at the {where}.",
    "shorter": "The {who} bought {what} at the {where}.",
    "longer": "The {who} bought four red {what} at the {where} and drove home through heavy snow.",
    "unrelated": "Heavy rain near a {where} upset every {who} who sells {what}.",
}


def pairs_of(kinds, count, start=0):
    """(pairs, the kind of each). Another `start` gives other texts."""
    slots = list(itertools.product(_PEOPLE, _THINGS, _PLACES))
    random.Random(0).shuffle(slots)
    chosen = list(itertools.islice(itertools.cycle(kinds), count))
    pairs = [
        (
            f"The {who} bought four red {what} at the {where}.",
            _OTHERS[kind].format(who=who, what=what, where=where),
        )
        for kind, (who, what, where) in zip(chosen, slots[start : start + count], strict=True)
    ]
    return pairs, chosen


def labelled(policy, count, start=0):
    """(pairs, labels), from a label for each kind."""
    pairs, kinds = pairs_of(policy, count, start)
    return pairs, [policy[kind] for kind in kinds]


def write_labelled(path, pairs, labels):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(*pair, label) for pair, label in zip(pairs, labels, strict=True)]
        csv.writer(file).writerows([("text_a", "text_b", "label"), *rows])
    return path
