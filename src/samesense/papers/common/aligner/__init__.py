"""The monolingual word aligner of Sultan, Bethard and Sumner (2014), and their 2015 STS score.

links = align(parse(a), parse(b), default_paraphrases())
aligned_share(parse(a), parse(b), links)
"""

from samesense.papers.common.aligner.stages import align, aligned_places, aligned_share
from samesense.papers.common.aligner.state import Links, agreements
from samesense.papers.common.aligner.words import (
    PARAPHRASES_FILE,
    Paraphrases,
    default_paraphrases,
    is_content,
    is_punctuation,
)

__all__ = [
    "PARAPHRASES_FILE",
    "Links",
    "Paraphrases",
    "agreements",
    "align",
    "aligned_places",
    "aligned_share",
    "default_paraphrases",
    "is_content",
    "is_punctuation",
]
