"""What the papers' models download on first use."""

from samesense.resources.nltk_data import NLTK_DATA
from samesense.resources.resource import Resource
from samesense.resources.spacy_models import SPACY_LARGE, SPACY_SMALL

PAPER_RESOURCES: tuple[Resource, ...] = (SPACY_SMALL, SPACY_LARGE, NLTK_DATA)
