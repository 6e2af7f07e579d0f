"""Tiny Samsung models, trained on sentences and word lists made here."""

import re
from itertools import product

import numpy as np

from samesense.evaluation.alignment import AlignedPair
from samesense.evaluation.sts import LabelledSet
from samesense.papers.samsung.data import DOMAIN_TRAINING_SETS, Data
from samesense.papers.samsung.experiment import Experiment, Recipe
from samesense.papers.samsung.fitting import fit_all
from samesense.papers.samsung.reproduction import save_models
from samesense.papers.samsung.train_autoencoder import AutoencoderSettings
from samesense.papers.samsung.train_bigru import GruSettings
from samesense.resources.locations import home

# Pairs of paraphrases. Any two scenes are unrelated.
SCENES = [
    ("A lady is slicing two onions.", "A woman cuts 2 onions."),
    ("The ferry left the harbour at noon.", "At noon the boat departed from the port."),
    ("He never repaired the old car.", "He did not fix the old automobile."),
    ("Children play in a large garden.", "Kids are playing in a big garden."),
    ("Why is my bread so dense?", "What makes my bread heavy?"),
    ("The judge rejected the appeal.", "The appeal was dismissed by the judge."),
    ("Snow closes roads on Monday", "Roads are closed by snow on Monday"),
    ("Bees visit red flowers.", "Red blossoms are visited by bees."),
]
SENTENCES = [sentence for scene in SCENES for sentence in scene]
PARAPHRASES = [("lady", "woman"), ("large", "big"), ("bought", "purchased"), ("ferry", "boat")]


def labelled_set(name, seed):
    rng = np.random.default_rng(seed)
    alike = [(rng.uniform(4, 5), *scene) for scene in SCENES] + [(5.0, SCENES[0][0], SCENES[0][0])]
    others = [(x[0], y[1]) for x, y in product(SCENES, repeat=2) if x != y]
    unlike = [(rng.uniform(0, 1), *others[i]) for i in rng.permutation(len(others))[:8]]
    return LabelledSet(name, (*alike, *unlike))


def tiny_data():
    """Every set that the paper names, in miniature."""
    names = {name for names in DOMAIN_TRAINING_SETS.values() for name in names}
    known = [
        labelled_set(n, seed) for seed, n in enumerate(sorted({*names, "sts15/answers-forums"}))
    ]
    links = frozenset({(0, 0), (1, 1), (2, 2)})
    return Data(
        before_2015=[each for each in known if not each.name.startswith("sts15")],
        of_2015=[each for each in known if each.name.startswith("sts15")],
        of_2016=[labelled_set(name, 99) for name in DOMAIN_TRAINING_SETS],
        corpus=["The council will review each claim before winter."],
        alignments=[AlignedPair(("A", "lady", "sang"), ("A", "woman", "spoke"), links)],
    )


def write_word_lists():
    """A user's own paraphrases, which replace PPDB, and own vectors. Returns the vectors' file."""
    home().mkdir(parents=True, exist_ok=True)
    (home() / "paraphrases.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PARAPHRASES))
    rng = np.random.default_rng(0)
    words = sorted(set(re.findall(r"[a-z]+", " ".join(SENTENCES).lower())))
    file = home() / "tiny-samsung-vectors.txt"
    file.write_text("".join(f"{w} {' '.join(map(str, rng.normal(size=24)))}\n" for w in words))
    return file


def tiny_recipe(**changes):
    return Recipe(
        vectors=write_word_lists(),
        autoencoder=AutoencoderSettings(size=12, most_epochs=5, batch=4),
        gru=GruSettings(size=12),
        **changes,
    )


def train_tiny():
    data = tiny_data()
    experiment = Experiment(data, tiny_recipe())
    training = experiment.rows(data.before_2015)
    models = fit_all(experiment.fit, training)
    save_models(experiment, models | {"samsung-en2": models["samsung-ae"]}, training)
