"""Training the autoencoder without labels, from short sentences to long, with early stopping."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from samesense.papers.samsung.sentence import Sentence
from samesense.papers.samsung.torch_state import repeatable
from samesense.papers.samsung.unfolding import Autoencoder, Forest
from samesense.papers.samsung.word_space import Arrays
from samesense.progress import in_batches, log

# The longest sentence, in words, of each early epoch. Later epochs see them all.
_CURRICULUM = (8, 14, 22)
_VALIDATION_SHARE = 0.05
# An epoch must cut the held-out error by this share for training to go on.
_WORTHWHILE_GAIN = 0.005
# A relation rarer than this share of all arcs has too few examples to learn a matrix from.
_RARE_RELATION = 0.001


@dataclass(frozen=True)
class AutoencoderSettings:
    size: int = 150
    most_epochs: int = 8
    batch: int = 128
    learning_rate: float = 1e-3


@dataclass(frozen=True)
class TrainedAutoencoder:
    encoder: Arrays
    untrained_encoder: Arrays
    # Held-out error per decoded word: before training, then after each epoch.
    errors: list[float]


def train_autoencoder(
    sentences: Sequence[Sentence], settings: AutoencoderSettings, seed: int
) -> TrainedAutoencoder:
    random = np.random.default_rng(seed)
    shuffled = [sentences[index] for index in random.permutation(len(sentences))]
    held_out = max(1, round(_VALIDATION_SHARE * len(shuffled)))
    validation, training = shuffled[:held_out], shuffled[held_out:]
    counts = Counter(relation for s in training for relation in s.tree.relations)
    labels = sorted(r for r, count in counts.items() if count >= _RARE_RELATION * counts.total())
    with repeatable(seed):
        network = Autoencoder(sentences[0].vectors.shape[1], settings.size, labels)
        optimiser = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        untrained = best = network.encoder_arrays()
        errors = [_mean_error(network, validation, settings.batch)]
        for epoch in range(settings.most_epochs):
            longest = _CURRICULUM[epoch] if epoch < len(_CURRICULUM) else np.inf
            chosen = [s for s in training if len(s.words) <= longest]
            chosen = [chosen[index] for index in random.permutation(len(chosen))]
            label = f"Autoencoder, epoch {epoch + 1}"
            for batch in in_batches(label, chosen, settings.batch, "sentences"):
                error, decoded = network(Forest.of(batch, labels))
                optimiser.zero_grad()
                (error / decoded).backward()
                network.regularise()
                optimiser.step()
            previous, latest = min(errors), _mean_error(network, validation, settings.batch)
            errors.append(latest)
            log.info("Autoencoder, epoch %d: held-out error %.4f", epoch + 1, latest)
            if latest < previous:
                best = network.encoder_arrays()
            if longest == np.inf and latest > previous * (1 - _WORTHWHILE_GAIN):
                break
    return TrainedAutoencoder(best, untrained, errors)


@torch.no_grad()
def _mean_error(network: Autoencoder, sentences: Sequence[Sentence], batch: int) -> float:
    starts = range(0, len(sentences), batch)
    results = [network(Forest.of(sentences[s : s + batch], network.labels)) for s in starts]
    return float(sum(error for error, _ in results) / sum(count for _, count in results))
