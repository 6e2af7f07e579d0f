"""The graded pairs and word swaps that the multilingual score is fitted and measured on.

A row of a translated set is in one part in every language, with all rows that share a sentence
with it. Encoding is the cost, so each training row is read in only one or two of its languages.
"""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle
from typing import NamedTuple

from recipes.sources import translations
from recipes.splits import sts16_sentences
from samesense.adapt.shared_texts import group_names
from samesense.models.inputs import Pair
from samesense.resources.datasets import data_file
from samesense.text.normalise import normalise, sentence_key

#: Never trained on, to show that the head carries over.
LEFT_OUT = ("it", "ru")

_STS_TRAINED = "de es fr zh ja en es-en nl pt de-en zh-en ja-fr".split()
_STS_MEASURED = ("de", "es", "fr", "zh", "ja", "es-en", *LEFT_OUT)
_PAWS_TRAINED = "de zh es ja fr zh-en en de-en ja fr-es zh".split()
_PAWS_MEASURED = ("de", "es", "fr", "zh", "ja")
_STS_HELD_OUT, _PAWS_HELD_OUT, _JSTS_HELD_OUT = 450, 300, 400
_JSTS_TRAINED, _TATOEBA_TRAINED = 600, 100
_PAWS_READINGS = 2


class Example(NamedTuple):
    source: str
    #: One code, or two with a hyphen for a pair across languages.
    languages: str
    a: str
    b: str
    #: From 0 to 5, but for PAWS-X 1 for a paraphrase and 0 for a swap that changes the meaning.
    gold: float
    #: Examples of one source that share a sentence, in any language, have the same.
    group: int


def training() -> list[Example]:
    sts, paws = _parts("stsb-mt")[0], _parts("paws-x")[0]
    turns = zip(sts, cycle(_STS_TRAINED))
    examples = [_example("stsb-mt", languages, *row) for row, languages in turns]
    turns = zip([row for row in paws for _ in range(_PAWS_READINGS)], cycle(_PAWS_TRAINED))
    examples += [_example("paws-x", languages, *row) for row, languages in turns]
    return _complete([*examples, *_jsts("train", _JSTS_TRAINED), *_tatoeba()])


def held_out() -> list[Example]:
    examples = [
        _example(source, languages, *row)
        for source, measured in (("stsb-mt", _STS_MEASURED), ("paws-x", _PAWS_MEASURED))
        for languages in measured
        for row in _parts(source)[1]
    ]
    return _complete([*examples, *_jsts("valid", _JSTS_HELD_OUT)])


def _complete(examples: Sequence[Example]) -> list[Example]:
    """PAWS-X has "NS" for a sentence that wasn't translated."""
    clean = (each._replace(a=normalise(each.a), b=normalise(each.b)) for each in examples)
    return [each for each in clean if {each.a, each.b}.isdisjoint(["", "NS"])]


def _example(source: str, languages: str, row: int, group: int) -> Example:
    codes = languages.split("-")
    a, _, gold = _rows(source, codes[0])[row]
    return Example(source, languages, a, _rows(source, codes[-1])[row][1], float(gold), group)


@cache
def _rows(source: str, language: str) -> list[list[str]]:
    is_sts = source == "stsb-mt"
    name = f"stsb-mt/stsb-{language}-train.csv" if is_sts else f"paws-x/dev-{language}.tsv"
    with data_file(name).open(encoding="utf-8", newline="") as lines:
        if is_sts:
            return list(csv.reader(lines))
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@cache
def _parts(source: str) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The (row, group) of the training part, and of the held-out part."""
    english = [(a, b) for a, b, _ in _rows(source, "en")]
    # A word swap of a sentence is that sentence still.
    key: Callable[[str], str] = sentence_key if source == "stsb-mt" else _sorted_letters
    members: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for row, name in enumerate(group_names([(key(a), key(b)) for a, b in english])):
        if sts16_sentences().isdisjoint(map(sentence_key, english[row])):
            members[name].append((row, members[name][0][0] if members[name] else row))
    groups = list(members.values())
    random.Random(0).shuffle(groups)
    size = _STS_HELD_OUT if source == "stsb-mt" else _PAWS_HELD_OUT
    trained: list[tuple[int, int]] = []
    measured: list[tuple[int, int]] = []
    for rows in groups:
        (measured if len(measured) + len(rows) <= size else trained).extend(rows)
    return trained, measured


def _sorted_letters(text: str) -> str:
    return "".join(sorted(sentence_key(text)))


def _jsts(part: str, count: int) -> Iterator[Example]:
    rows = _jsts_rows(part)
    if part == "train":
        measured = {text for pair, _ in _jsts_rows("valid") for text in pair}
        rows = [row for row in rows if measured.isdisjoint(row[0])]
    for group, (pair, gold) in enumerate(random.Random(0).sample(rows, count)):
        yield Example("jsts", "ja", *pair, gold, group)


def _jsts_rows(part: str) -> list[tuple[Pair, float]]:
    lines = data_file(f"jglue/jsts-{part}-v1.3.json").read_text("utf-8").splitlines()
    return [((r["sentence1"], r["sentence2"]), r["label"]) for r in map(json.loads, lines)]


def _tatoeba() -> Iterator[Example]:
    """People's translations, and two translations of one sentence, which mean the same."""
    for name, code in (("deu", "de"), ("fra", "fr"), ("nld", "nl")):
        by_english = defaultdict(list)
        for english, other in translations(name):
            by_english[english].append(other)
        several = [each for each in by_english.items() if len(each[1]) > 1]
        for group, (english, others) in enumerate(
            random.Random(0).sample(several, _TATOEBA_TRAINED)
        ):
            if sentence_key(english) not in sts16_sentences():
                yield Example("tatoeba", f"{code}-en", others[0], english, 5.0, group)
                yield Example("tatoeba", code, others[0], others[-1], 5.0, group)
