"""Finding the English word that a word of any language is most like.

Translations have like states, so no list is needed in any language but English. Small words, such
as "nicht" and "前に", show their meaning only in a sentence. Others are told best alone.
"""

import numpy as np

from samesense.lexicon.word_lists import grammar
from samesense.models.multilingual.networks import Array
from samesense.models.saved import SavedModel

#: The first has a line for each vector of the second: those in context, a blank, those alone.
WORDS_FILE, VECTORS_FILE = "glossary.txt", "glossary.npz"
#: The entry in context that stands for all names.
NAME = "Name"
#: Of the encoder's kept states, those by which a word in context is told.
TOLD_AT = slice(2, 4)
#: A word that the encoder can't place alone lands this near to where stray syllables do.
MEANINGLESS = 0.88

# A word in context works as an English one from this cosine.
_ALIKE_IN_CONTEXT = 0.42
# The classes of word that the score's head is told of, beside names and all others.
_CLASSES = (
    "coordinator",
    "preposition",
    "relation",
    "determiner",
    "pronoun",
    "negator",
    "auxiliary",
)


class Glossary:
    def __init__(self, saved: SavedModel) -> None:
        in_context, _, alone = saved.files[WORDS_FILE].decode().partition("\n\n")
        self._in_context, self._alone = in_context.splitlines(), alone.splitlines()
        arrays = saved.arrays(VECTORS_FILE)
        self._centre, self._meaningless = arrays["centre"], arrays["meaningless"]
        self._context_vectors, self._alone_vectors = map(
            unit, (arrays["in_context"], arrays["alone"])
        )
        classes = [NAME if w == NAME else grammar().get(w, ("",))[0] for w in self._in_context]
        self._members = [np.flatnonzero(np.array(classes) == c) for c in (*_CLASSES, NAME, "")]

    @property
    def width(self) -> int:
        return len(self._meaningless)

    def likeness_to_classes(self, directions: Array) -> Array:
        """A row for each token of a text, and a column for each class of word."""
        cosines = self._cosines(directions)
        return np.stack([cosines[:, members].max(1, initial=0) for members in self._members], 1)

    def in_context(self, directions: Array) -> str:
        """The small word that these tokens of a text work as, or NAME, or "" for any other."""
        cosines = self._cosines(directions.mean(1, keepdims=True))[0]
        word = self._in_context[cosines.argmax()]
        is_told = cosines.max() >= _ALIKE_IN_CONTEXT and (word == NAME or word in grammar())
        return word if is_told else ""

    def alone(self, vector: Array) -> tuple[str, float] | None:
        """The nearest word to a sentence vector, with its cosine. None if it means nothing."""
        if vector @ self._meaningless >= MEANINGLESS:
            return None
        cosines = self._alone_vectors @ vector
        return self._alone[cosines.argmax()], float(cosines.max())

    def _cosines(self, directions: Array) -> Array:
        cosines: Array = (
            unit(np.hstack([*directions[TOLD_AT]]) - self._centre) @ self._context_vectors.T
        )
        return cosines


def unit(rows: Array) -> Array:
    rows = rows.astype(np.float32)
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)
    return scaled
