"""The alternatives that section 2.1.1 describes. The command line imports this, so it is light."""

from dataclasses import dataclass
from typing import Literal

# Which unpaired words equation 2 penalises: physical objects, nouns, or all four word classes.
OutOfContext = Literal["physical", "nouns", "all"]
# How WordNet's scores reach the matrix: in every cell by equation 5, through the word vectors by
# equation 6, in word-to-word cells only, or not at all.
WordNetUse = Literal["propagate", "refine", "words", "none"]


@dataclass(frozen=True)
class MatrixOptions:
    wordnet: WordNetUse = "propagate"
    out_of_context: OutOfContext = "physical"
