"""What the measures look things up in. A saved model carries all of it but the word vectors."""

from samesense.models.saved import SavedModel
from samesense.papers.common.aligner import PARAPHRASES_FILE, Paraphrases
from samesense.papers.common.vectors import WordVectors, find_vectors
from samesense.papers.sopa.concepts import FORMULAS
from samesense.papers.sopa.geography import Gazetteer
from samesense.papers.sopa.information_content import InformationContent
from samesense.papers.sopa.linking import EntityLinker
from samesense.papers.sopa.retrieval import SearchIndex

NEWS, WEB, ENTITIES, PLACES = "news.npz", "web.npz", "entities.npz", "places.npz"
CONCEPT_COUNTS = "concept-counts.npz"


class Knowledge:
    def __init__(self, saved: SavedModel) -> None:
        self.news = SearchIndex(saved.arrays(NEWS))
        self.web = SearchIndex(saved.arrays(WEB))
        self.linker = EntityLinker(saved.arrays(ENTITIES))
        self.gazetteer = Gazetteer(saved.arrays(PLACES))
        self.information_content = InformationContent(saved.arrays(CONCEPT_COUNTS))
        self.paraphrases = Paraphrases(saved.files[PARAPHRASES_FILE])
        self.conceptual_formula = FORMULAS[saved.settings["conceptual"]]
        self._vectors_description = saved.settings["vectors"]
        self._vectors: WordVectors | None = None

    def vectors(self) -> WordVectors:
        """Found on first use, since measures 1 to 16 need none."""
        if self._vectors is None:
            self._vectors = find_vectors(self._vectors_description)
        return self._vectors
