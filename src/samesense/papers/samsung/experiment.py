"""Everything that comes before fitting: the word space, the autoencoder and the pair table."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from samesense.evaluation.sts import LabelledSet
from samesense.models.inputs import Pair
from samesense.models.saved import SavedModel, pack_arrays
from samesense.papers.common.aligner import PARAPHRASES_FILE, default_paraphrases
from samesense.papers.common.checkpoints import Arrays, Checkpoints, digest
from samesense.papers.common.data import gold_scores, normalised_pairs
from samesense.papers.common.vectors import load_vectors
from samesense.papers.samsung import model
from samesense.papers.samsung.autoencoder import Encoder, MatrixOptions
from samesense.papers.samsung.data import Data
from samesense.papers.samsung.fitting import Fitted, Fitter
from samesense.papers.samsung.pair_table import PairTable, Rows, Variant
from samesense.papers.samsung.sentence import Reader
from samesense.papers.samsung.train_autoencoder import AutoencoderSettings, train_autoencoder
from samesense.papers.samsung.train_bigru import GruSettings
from samesense.papers.samsung.word_space import WordOptions, WordSpace
from samesense.progress import log
from samesense.text.values import unify


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    vectors: Path | None = None
    matrix: MatrixOptions = field(default_factory=MatrixOptions)
    autoencoder: AutoencoderSettings = field(default_factory=AutoencoderSettings)
    gru: GruSettings = field(default_factory=GruSettings)
    words: WordOptions = field(default_factory=WordOptions)


class Experiment:
    def __init__(self, data: Data, recipe: Recipe, variants: Sequence[Variant] = ()) -> None:
        """`variants` are matrices to measure besides the recipe's own."""
        self.data, self.recipe = data, recipe
        self.paraphrases = default_paraphrases()
        self._space = WordSpace.fit(load_vectors(recipe.vectors), self.paraphrases, recipe.words)
        # Values are unified here, so that pairs which that leaves alone are measured only once.
        self._reader = Reader(self.paraphrases, self._space, unify_values=False)
        sets = [*data.before_2015, *data.of_2015, *data.of_2016]
        self._unified = {(a, b): (unify(a), unify(b)) for a, b in normalised_pairs(sets)}
        pairs = list(dict.fromkeys([*self._unified.values(), *self._unified]))
        self._place_of = {pair: place for place, pair in enumerate(pairs)}

        earlier = [text for pair in normalised_pairs(data.before_2015) for text in pair]
        texts = list(dict.fromkeys([*earlier, *data.corpus]))
        self.checkpoints = Checkpoints.of(
            "samsung",
            seed=recipe.seed,
            vectors=self._space.vectors.description,
            paraphrases=hashlib.sha256(self.paraphrases.content).hexdigest(),
            words=asdict(recipe.words),
            texts=digest(texts),
            autoencoder=asdict(recipe.autoencoder),
        )
        self.autoencoder = self.checkpoints.arrays("autoencoder", lambda: self._train(texts))
        self._encoders = {
            trained: Encoder(_with_prefix(f"{prefix} ", self.autoencoder))
            for trained, prefix in ((True, "trained"), (False, "untrained"))
        }
        log.info("Measuring %s pairs", f"{len(pairs):,}")
        final = Variant(recipe.matrix)
        wanted = list(dict.fromkeys([final, *variants]))
        table = PairTable(pairs, self._reader, self._encoders, wanted, self.checkpoints)
        self.fit = Fitter(
            table, final, recipe.gru, self.checkpoints.depending_on(table=digest(pairs))
        )

    def rows(self, sets: Sequence[LabelledSet], *, unified: bool = True) -> Rows:
        given = normalised_pairs(sets)
        pairs: list[Pair] = [self._unified[pair] for pair in given] if unified else given
        return Rows(
            np.array([self._place_of[pair] for pair in pairs]),
            gold_scores(sets),
            np.array([labelled.name for labelled in sets for _ in labelled.pairs]),
            np.array([a == b for a, b in given]),
        )

    def saved(self, fitted: Fitted, training: Rows) -> SavedModel:
        arrays = {model.SPACE_FILE: self._space.arrays, **fitted.files}
        settings = {
            "unify_values": True,
            "vectors": dict(self._space.vectors.description),
            "words": asdict(self.recipe.words),
        }
        if model.AUTOENCODER_FILE in arrays:
            arrays[model.ENCODER_FILE] = self._encoders[True].arrays
            settings["matrix"] = asdict(self.recipe.matrix)
        files = {name: pack_arrays(content) for name, content in arrays.items()}
        files[PARAPHRASES_FILE] = self.paraphrases.content
        return SavedModel(fitted.kind, files, settings, training_sets=tuple(training.set_names))

    def _train(self, texts: Sequence[str]) -> Arrays:
        log.info("Training the autoencoder on %s sentences", f"{len(texts):,}")
        sentences = self._reader.sentences(texts)
        result = train_autoencoder(sentences, self.recipe.autoencoder, self.recipe.seed)
        return {
            "errors": np.array(result.errors),
            **{f"trained {name}": array for name, array in result.encoder.items()},
            **{f"untrained {name}": array for name, array in result.untrained_encoder.items()},
        }


def _with_prefix(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
