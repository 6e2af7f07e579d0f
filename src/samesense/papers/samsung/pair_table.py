"""Every feature of every pair, worked out once and shared by all the models that are fitted."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from samesense.adapt.shared_texts import group_names
from samesense.models.inputs import Pair
from samesense.papers.common.checkpoints import Arrays, Checkpoints, digest
from samesense.papers.samsung.aligners import bag_difference, corrected_features, modified_share
from samesense.papers.samsung.autoencoder import (
    Encoder,
    MatrixOptions,
    TreePair,
    extra_features,
    pool,
)
from samesense.papers.samsung.regressions import bag_matrix
from samesense.papers.samsung.sentence import Comparison, Reader
from samesense.progress import in_batches
from samesense.text.normalise import sentence_key

_CHUNK_PAIRS = 2000


class Variant(NamedTuple):
    """One way of filling the distance matrix."""

    options: MatrixOptions
    trained: bool = True

    @property
    def name(self) -> str:
        return f"{self.options.wordnet}-{self.options.out_of_context}-{self.trained}"


@dataclass(frozen=True)
class Rows:
    """Labelled pairs: their places in the table, their gold scores and their sets' names."""

    places: NDArray[np.intp]
    gold: NDArray[np.float64]
    sets: NDArray[np.str_]
    # Where the two texts are the same as given, which every model scores 5.
    identical: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: NDArray[Any]) -> Self:
        columns = (self.places, self.gold, self.sets, self.identical)
        return type(self)(*(column[chosen] for column in columns))

    def of(self, *names: str) -> Self:
        return self[np.isin(self.sets, names)]

    @property
    def set_names(self) -> list[str]:
        return list(dict.fromkeys(self.sets.tolist()))

    @property
    def weights(self) -> NDArray[np.float64]:
        """With a mean of 1, and the same total for each source, such as all years' headlines.

        Otherwise glosses, headlines and captions, being most of the pairs, would set the weights.
        """
        sources = [name.rpartition("/")[2].removesuffix(".train") for name in self.sets.tolist()]
        _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
        return np.asarray(len(self) / len(sizes) / sizes[source])

    @property
    def gold_by_set(self) -> list[NDArray[np.float64]]:
        return [self.gold[self.sets == name] for name in self.set_names]


class PairTable:
    def __init__(
        self,
        pairs: Sequence[Pair],
        reader: Reader,
        encoders: Mapping[bool, Encoder],
        variants: Sequence[Variant],
        checkpoints: Checkpoints,
    ) -> None:
        """`encoders` holds the trained one under True. The pairs are read as they are."""
        self._pairs, self._reader = pairs, reader
        self._encoders, self._variants = encoders, variants
        checkpoints = checkpoints.depending_on(variants=[variant.name for variant in variants])
        chunks = [
            self._kept_or_measured(chunk, checkpoints)
            for chunk in in_batches("Measuring pairs", pairs, _CHUNK_PAIRS, "pairs")
        ]
        self._columns = {name: np.concatenate([c[name] for c in chunks]) for name in chunks[0]}

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return self._reader.compare(self._pairs)

    def column(self, name: str, rows: Rows) -> NDArray[Any]:
        """`aligner`, `modified` or `corrected`; `pooled` or `extras` and a variant's name."""
        return self._columns[name][rows.places]

    def bags(self, rows: Rows) -> csr_matrix:
        return self._bags[rows.places]

    def groups(self, rows: Rows) -> NDArray[np.intp]:
        """A number for each row, the same for rows that are joined by shared sentences."""
        pairs = (self._pairs[place] for place in rows.places)
        names = group_names([(sentence_key(a), sentence_key(b)) for a, b in pairs])
        return np.unique(names, return_inverse=True)[1]

    @cached_property
    def _bags(self) -> csr_matrix:
        ends = np.cumsum(self._columns["bag sizes"])[:-1]
        keys, values = (np.split(self._columns[name], ends) for name in ("bag keys", "bag values"))
        return bag_matrix([dict(zip(k, v, strict=True)) for k, v in zip(keys, values, strict=True)])

    def _kept_or_measured(self, pairs: Sequence[Pair], checkpoints: Checkpoints) -> Arrays:
        return checkpoints.arrays(f"features {digest(pairs)}", lambda: self._measure(pairs))

    def _measure(self, pairs: Sequence[Pair]) -> Arrays:
        columns: dict[str, list[Any]] = defaultdict(list)
        for comparison in self._reader.compare(pairs):
            trees, bag = TreePair(comparison), bag_difference(comparison)
            for variant in self._variants:
                encoder, options = self._encoders[variant.trained], variant.options
                extras = extra_features(trees, encoder, options)
                columns[f"pooled {variant.name}"].append(pool(trees.matrix(encoder, options)))
                columns[f"extras {variant.name}"].append(list(extras.values()))
            columns["aligner"].append(comparison.aligned_share)
            columns["modified"].append(modified_share(comparison))
            columns["corrected"].append(list(corrected_features(comparison).values()))
            columns["bag sizes"].append(len(bag))
            columns["bag keys"].extend(bag)
            columns["bag values"].extend(bag.values())
        return {name: np.array(values) for name, values in columns.items()}
