"""Public texts of kinds that the labelled sets lack, paired for the teacher to score."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from recipes.distilling.mining import close_pairs, is_short
from recipes.sources import records, simplifications, translations
from samesense.models.inputs import Pair
from samesense.resources.datasets import data_file, files_under

# Shorter sentences of Tatoeba are drills, such as "Tom ran."
_LEAST_CHARACTERS = 22
_SEARCHED_SENTENCES = 30_000


def corpus_pairs(rng: random.Random) -> dict[str, list[Pair]]:
    renderings, descriptions = _translations(), _descriptions()
    requests = data_file("clinc150/train/seq.in").read_text(encoding="utf-8").splitlines()
    arguments = [row["argument"] for row in records(data_file("argkp/arguments_train.csv"))]
    return {
        "tatoeba": [
            *within(renderings, 3500, rng),
            *close_pairs(rng.sample(renderings, _SEARCHED_SENTENCES), 4500, rng),
        ],
        "sgd-x": [*within(descriptions, 900, rng), *close_pairs(descriptions, 900, rng)],
        "clinc150": close_pairs([[text] for text in rng.sample(requests, 4000)], 4000, rng),
        "argkp": close_pairs([[text] for text in arguments if is_short(text, text)], 1500, rng),
        "onestop": within(simplifications("ADV-ELE") + simplifications("ELE-INT"), 900, rng),
    }


def within(groups: Iterable[Sequence[str]], count: int, rng: random.Random) -> list[Pair]:
    pairs = sorted({pair for texts in groups for pair in combinations(texts, 2) if is_short(*pair)})
    return rng.sample(pairs, min(count, len(pairs)))


def _translations() -> list[list[str]]:
    """The English renderings of each sentence. Some differ in tense or person."""
    english = defaultdict(list)
    for language in ("deu", "fra"):
        for text, foreign in translations(language):
            if len(text) >= _LEAST_CHARACTERS:
                english[foreign].append(text)
    return list(english.values())


def _descriptions() -> list[Sequence[str]]:
    """Six wordings of each field and action of a service."""
    versions = [json.loads(file.fetch().read_bytes()) for file in files_under("sgd-x/train")]
    listed = (
        [
            each["description"]
            for service in version
            for each in service["slots"] + service["intents"]
        ]
        for version in versions
    )
    return list(zip(*listed, strict=True))
