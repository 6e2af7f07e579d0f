"""Does training help the Samsung paper's autoencoder? Run: python -m benchmarks.autoencoder

Each setting trains on sentences of STS 2012-2014. The cosine of two sentences' roots is then
correlated with STS 2015's scores, before and after training.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samesense.evaluation.metrics import pearson_by_set
from samesense.evaluation.sts import sts_year
from samesense.papers.common.aligner import default_paraphrases
from samesense.papers.common.data import normalised_pairs, training_sets
from samesense.papers.common.parsing import cached_parses, parse_many
from samesense.papers.common.vectors import load_vectors
from samesense.papers.samsung.autoencoder import Encoder
from samesense.papers.samsung.sentence import Sentence
from samesense.papers.samsung.train_autoencoder import AutoencoderSettings, train_autoencoder
from samesense.papers.samsung.word_space import Arrays, WordOptions, WordSpace, unit
from samesense.text.values import unify

SENTENCES = 2500
# Smaller batches and larger steps than the reproduction's, for a tenth of its text.
HELD = AutoencoderSettings(most_epochs=5, batch=64, learning_rate=2e-3)
FREE = replace(HELD, relation_penalty=0, word_penalty=0)
# A row's name: whether its vectors are raw, and its settings.
TRIALS = {
    "As in the paper: raw vectors, no penalties": (True, FREE),
    "Our vectors, no penalties": (False, FREE),
    "The same, with Socher's squared error": (False, replace(FREE, power=2)),
    "Our vectors and penalties": (False, HELD),
    "Relations held 100 times harder": (False, replace(HELD, relation_penalty=1)),
    "The same, 50 units": (False, replace(HELD, relation_penalty=1, size=50)),
}


def root_cosines(arrays: Arrays, sentences: Sequence[Sentence]) -> np.ndarray:
    encoder = Encoder(arrays)
    roots = unit(
        np.array([encoder.states(s.tree, s.vectors)[s.tree.level_order[0]] for s in sentences])
    )
    return np.asarray((roots[::2] * roots[1::2]).sum(axis=1))


def main() -> None:
    vectors, paraphrases = load_vectors(), default_paraphrases()
    ours = WordSpace.fit(vectors, paraphrases, WordOptions())
    unchanged = {
        "centre": np.zeros(vectors.dimensions, np.float32),
        "whitening": np.eye(vectors.dimensions, dtype=np.float32),
    }
    # No word is nearly this frequent, so all have the same weight.
    plain = WordOptions(half_weight_frequency=1e6, lemma=0, paraphrases=0)
    spaces = {False: ours, True: WordSpace(vectors, unchanged, paraphrases, plain)}

    earlier = sorted({t for pair in normalised_pairs(training_sets(before=2015)) for t in pair})
    earlier = [earlier[index] for index in np.random.default_rng(0).permutation(len(earlier))]
    sets = sts_year(2015)
    texts, gold = [t for pair in normalised_pairs(sets) for t in pair], [s.gold for s in sets]
    with cached_parses():
        parses = parse_many(map(unify, [*earlier[:SENTENCES], *texts]))
    read = {raw: [Sentence(parse, space) for parse in parses] for raw, space in spaces.items()}
    print(f"{'':44}{'held-out error':18}r on STS 2015")
    for name, (raw, settings) in TRIALS.items():
        training, test = read[raw][:SENTENCES], read[raw][SENTENCES:]
        result = train_autoencoder(training, settings, seed=0)
        before, after = (
            pearson_by_set(root_cosines(encoder, test), gold)[-1]
            for encoder in (result.untrained_encoder, result.encoder)
        )
        errors = f"{result.errors[0]:.3f} to {min(result.errors):.3f}"
        print(f"{name:44}{errors:18}{before:.3f} to {after:.3f}", flush=True)


if __name__ == "__main__":
    main()
