"""Tiny SOPA models, trained on sentences and resources made here."""

import os
import re
from contextlib import contextmanager
from itertools import product
from unittest.mock import patch

import numpy as np

from samesense.evaluation.sts import LabelledSet
from samesense.lexicon import wordnet
from samesense.models.registry import trained_folder
from samesense.papers.common.checkpoints import Checkpoints
from samesense.papers.common.parsing import parse
from samesense.papers.common.vectors import load_vectors
from samesense.papers.sopa import geography
from samesense.papers.sopa.build_knowledge import Sources, model_without_forest
from samesense.papers.sopa.experiment import RUNS, SetMeasurer, grow_forest, with_forest
from samesense.resources.locations import home

# Each topic: a sentence, a rewording, and a change of meaning.
TOPICS = [
    ("A dog runs in the park.", "A hound is running through a park.", "A cat sleeps in the park."),
    ("She bought a big sofa.", "She purchased a large couch.", "She sold a small sofa."),
    ("Floods hit Paris on Monday", "Paris is flooded on Monday", "Floods hit Tokyo on Friday"),
    ("The council will review it.", "It will be reviewed by the council.", "The clerk lost it."),
    ("How do I fix a red bicycle?", "How can I mend a red bike?", "How do I paint a green car?"),
    ("Lincoln spoke in Boston.", "Abraham Lincoln talked in Boston.", "Einstein left Berlin."),
]
SENTENCES = [sentence for topic in TOPICS for sentence in topic]
ALIKE = ["dog hound cat", "sofa couch", "big large small", "red green", "bicycle bike car"]
TITLES = ["Paris", "Tokyo", "Boston", "Abraham Lincoln", "Central Park", "Red Sea", "Dog Star"]
# The whole gazetteer takes seconds to compile and to open, and has a test of its own.
CITIES = {"paris": (49, 2), "tokyo": (36, 140), "boston": (42, -71), "berlin": (53, 13)}
GAZETTEER = {
    "names": geography.packed(CITIES),
    "kinds": np.full(len(CITIES), geography.FAMOUS_CITY, np.uint8),
    "points": np.array(list(CITIES.values()), np.float32),
}


def labelled_set(name="tiny/pairs", step=1):
    def gold(first, second):
        if first // 3 != second // 3:
            return 0.0
        return 5.0 if first == second else 2.0 if 2 in (first % 3, second % 3) else 4.5

    places = product(range(len(SENTENCES)), repeat=2)
    chosen = [(i, j) for i, j in places if gold(i, j) or (i + j) % 7 == 0][::step]
    return LabelledSet(name, tuple((gold(i, j), SENTENCES[i], SENTENCES[j]) for i, j in chosen))


@contextmanager
def tiny_sources(folder):
    """A user's own files, and a home and an NLTK folder that need no large download."""
    parse("The parser is found before the home changes.")
    words = sorted(set(re.findall(r"[a-z]+", " ".join(SENTENCES).lower())))
    counts = folder / "nltk" / "corpora" / "wordnet_ic" / "ic-bnc-add1.dat"
    counts.parent.mkdir(parents=True, exist_ok=True)
    counts.write_text(_concept_counts(words))
    files = {
        "paraphrases.tsv": ["big\tlarge", "bought\tpurchased", "sofa\tcouch", "fix\tmend"],
        "news.txt": SENTENCES,
        "web.txt": [" ".join(topic) for topic in TOPICS],
        "labels.nt": [f'<x:{n}> <x:label> "{title}"@en .' for n, title in enumerate(TITLES)],
        "vectors.txt": _vector_lines(words),
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    with (
        patch.dict(os.environ, SAMESENSE_HOME=str(folder), NLTK_DATA=str(folder / "nltk")),
        patch("samesense.papers.sopa.build_knowledge.gazetteer_arrays", GAZETTEER.copy),
    ):
        yield Sources(*(folder / name for name in list(files)[1:]))


def train_tiny():
    with tiny_sources(home() / "tiny-sopa") as sources:
        checkpoints = Checkpoints.of("sopa")
        base = model_without_forest(sources, checkpoints)
        labelled = labelled_set()
        rows = SetMeasurer(base, checkpoints).rows(labelled)
    # The models were trained under another home, whose cache holds their vectors.
    load_vectors(sources.vectors)
    for name, run in RUNS.items():
        columns = rows[:, : len(run.measures)]
        forest = grow_forest(
            columns, labelled.gold, trees=30 + run.trees // 50, seed=0, leaf_pairs=1
        )
        with_forest(base, forest, run.measures, [labelled.name]).write(trained_folder(name))


def _concept_counts(words):
    counts = {}
    for concept in (synset for word in words for synset in wordnet.synsets(word, wordnet.NOUN)):
        for ancestor in concept.ancestors:
            counts[ancestor.offset] = counts.get(ancestor.offset, 0) + 1
    return "wnver::tiny\n" + "".join(f"{offset}n {count}\n" for offset, count in counts.items())


def _vector_lines(words):
    rng = np.random.default_rng(0)
    vectors = {word: rng.normal(size=64) for word in words}
    for group in ALIKE:
        shared = rng.normal(size=64)
        vectors |= {word: vectors[word] + 1.5 * shared for word in group.split()}
    return [f"{word} {' '.join(f'{v:.3f}' for v in vector)}" for word, vector in vectors.items()]
