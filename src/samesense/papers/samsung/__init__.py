"""Samsung Poland's system (Rychalska et al.), which won SemEval-2016's STS task."""

from samesense.models.entry import Entry, Family
from samesense.models.saved import SavedModel

ALIGNER, MODIFIED, CORRECTED = "samsung-aligner", "samsung-modified", "samsung-corrected"
BIGRU, AUTOENCODER, ENSEMBLE = "samsung-bigru", "samsung-autoencoder", "samsung-ensemble"

_CLASSES = {
    ALIGNER: "BasicAligner",
    MODIFIED: "ModifiedAligner",
    CORRECTED: "CorrectedAligner",
    BIGRU: "BiGruModel",
    AUTOENCODER: "AutoencoderModel",
    ENSEMBLE: "Ensemble",
}


def _untrained(name: str, kind: str, summary: str) -> Entry:
    return Entry(name, summary, untrained=SavedModel(kind, settings={"unify_values": True}))


def _trained(name: str, summary: str) -> Entry:
    return Entry(name, summary, train_command="samesense reproduce samsung")


FAMILY = Family(
    entries=(
        _untrained("aligner", ALIGNER, "Sultan's word aligner"),
        _untrained("aligner-modified", MODIFIED, "The aligner, with negation and antonym modules"),
        _trained("aligner-corrected", "A regression on the aligner and lexical features"),
        _trained("bigru", "A bidirectional GRU under Tai's output network"),
        _trained("samsung-ae", "Samsung's recursive autoencoder with WordNet features"),
        _trained("samsung-en1", "Samsung's ensemble, the winner of SemEval-2016"),
        _trained("samsung-en2", "The better of samsung-ae and samsung-en1 on reference sets"),
    ),
    kinds={kind: f"samesense.papers.samsung.runs:{name}" for kind, name in _CLASSES.items()},
    extra="papers",
)
