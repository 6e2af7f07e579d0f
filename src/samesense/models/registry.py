"""The models that have names, and the scorer for each kind of saved model.

A scorer's code is imported only when it is loaded.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from samesense.errors import ModelError
from samesense.extras import require_extra
from samesense.models.compute import Compute
from samesense.models.manifest import MANIFEST
from samesense.models.protocols import Scorer
from samesense.models.saved import SavedModel
from samesense.resources.locations import home

#: Where other packages name their scorers. Each entry point is called with no arguments.
PLUGIN_GROUP = "samesense.models"
#: The model whose vectors find candidates for those that have none of their own.
RETRIEVER = "fast"


class Kind(NamedTuple):
    #: "module:Class", built from a `SavedModel` and a `Compute`. A manifest never names code.
    scorer: str
    extra: str | None = None
    has_gpu_path: bool = False
    #: Whether it was trained to lower the score of whatever it judges a contradiction.
    scores_contradictions_low: bool = False


@dataclass(frozen=True)
class Entry:
    """A named model. It is `shipped`, or is made by `train_command`, or is `untrained`."""

    summary: str
    extra: str | None = None
    shipped: Path | None = None
    train_command: str | None = None
    untrained: Callable[[], SavedModel] | None = None


def _samsung_kind(name: str) -> Kind:
    return Kind(f"samesense.papers.samsung.model:{name}", "papers")


def _aligner(kind: str, summary: str) -> Entry:
    make = "samesense.papers.samsung.model:untrained"
    return Entry(summary, "papers", untrained=lambda: resolve_name(make)(kind))


def _reproduced(paper: str, summary: str) -> Entry:
    return Entry(summary, "papers", train_command=f"samesense reproduce {paper}")


KINDS = {
    "joint-encoder": Kind(
        "samesense.models.neural.model:JointEncoder",
        has_gpu_path=True,
        scores_contradictions_low=True,
    ),
    "cross-encoders": Kind(
        "samesense.models.accurate.model:CrossEncoders", "accurate", has_gpu_path=True
    ),
    "multilingual": Kind(
        "samesense.models.multilingual.model:Multilingual", "multilingual", has_gpu_path=True
    ),
    "static-vectors": Kind("samesense.models.static.model:StaticVectors"),
    "samsung-aligner": _samsung_kind("BasicAligner"),
    "samsung-modified": _samsung_kind("ModifiedAligner"),
    "samsung-corrected": _samsung_kind("CorrectedAligner"),
    "samsung-bigru": _samsung_kind("BiGruModel"),
    "samsung-autoencoder": _samsung_kind("AutoencoderModel"),
    "samsung-ensemble": _samsung_kind("Ensemble"),
    "sopa-forest": Kind("samesense.papers.sopa.model:Sopa", "papers"),
}
_HERE = Path(__file__).parent
ENTRIES = {
    "default": Entry(
        "MiniLM reading both texts, with an alignment head", shipped=_HERE / "neural" / "default"
    ),
    "fast": Entry(
        "Static word vectors, aligned; for millions of rows", shipped=_HERE / "static" / "fast"
    ),
    "accurate": Entry(
        "Two large cross-encoders with default; downloads 1.8 GB",
        "accurate",
        shipped=_HERE / "accurate" / "head",
    ),
    "multilingual": Entry(
        "About 50 languages, and one against another; downloads 1.1 GB",
        "multilingual",
        shipped=_HERE / "multilingual" / "fitted",
    ),
    "aligner": _aligner("samsung-aligner", "Sultan's word aligner"),
    "aligner-modified": _aligner(
        "samsung-modified", "The aligner, with negation and antonym modules"
    ),
    "aligner-corrected": _reproduced("samsung", "A regression on the aligner and lexical features"),
    "bigru": _reproduced("samsung", "A bidirectional GRU under Tai's output network"),
    "samsung-ae": _reproduced("samsung", "Samsung's recursive autoencoder with WordNet features"),
    "samsung-en1": _reproduced("samsung", "Samsung's ensemble, the winner of SemEval-2016"),
    "samsung-en2": _reproduced(
        "samsung", "The better of samsung-ae and samsung-en1 on reference sets"
    ),
    "sopa": _reproduced("sopa", "SOPA's 16 measures of 2015, 100 trees"),
    "sopa-100": _reproduced("sopa", "SOPA's 23 measures, 100 trees"),
    "sopa-1000": _reproduced("sopa", "SOPA's 23 measures, 1,000 trees"),
}
#: The shipped folders that a model may include.
PARTS = {name: entry.shipped for name, entry in ENTRIES.items() if entry.shipped} | {
    "judge": _HERE / "inference" / "judge"
}


def plugins() -> EntryPoints:
    return entry_points(group=PLUGIN_GROUP)


def trained_folder(name: str) -> Path:
    """Where a recipe leaves a model so that it loads by name."""
    return home() / "models" / name


def is_trained(name: str) -> bool:
    return ENTRIES[name].train_command is None or (trained_folder(name) / MANIFEST).is_file()


def with_shipped_parts(saved: SavedModel) -> SavedModel:
    """A shipped model names the others that it includes, so that each ships only once.

    It may name one of them as its verdict too, and then follows that one's refitting.
    """
    for part in saved.lacking_parts():
        if (folder := PARTS.get(part)) is None:
            raise ValueError(f"the model {part} doesn't ship")
        included = with_shipped_parts(SavedModel.read(folder, shipped=True))
        saved = saved.including(part, included)
        if saved.settings.get("verdict") == part:
            verdict = included.settings["verdict"]
            saved = replace(saved, settings={**saved.settings, "verdict": verdict})
    return saved


def scorer_of(saved: SavedModel, name: str, compute: Compute) -> Scorer:
    if (kind := KINDS.get(saved.kind)) is None:
        raise ModelError(
            f"The model {name} is of unknown kind {saved.kind[:100]!r}. Upgrade samesense."
        )
    if kind.extra:
        require_extra(kind.extra, f"The model {name}")
    if compute.device == "cuda" and not kind.has_gpu_path:
        raise ModelError(f"The model {name} runs only on the CPU. Leave the device as cpu.")
    scorer: Scorer = resolve_name(kind.scorer)(saved, compute)
    return scorer
