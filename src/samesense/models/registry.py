"""Finding a model by name or folder. A model's code is imported only when it is loaded."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from samesense.errors import InputTypeError, ModelError, SamesenseError
from samesense.extras import require_extra
from samesense.models import adapted, neural, static
from samesense.models.base import Model
from samesense.models.compute import Compute
from samesense.models.entry import Entry
from samesense.models.manifest import MANIFEST, damaged
from samesense.models.saved import SavedModel
from samesense.papers import samsung, sopa
from samesense.resources.locations import home

FAMILIES = (neural.FAMILY, static.FAMILY, samsung.FAMILY, sopa.FAMILY, adapted.FAMILY)
ENTRIES = {entry.name: entry for family in FAMILIES for entry in family.entries}

_TRIAL_PAIR = ("The shop opens at nine.", "A store is open on Monday.")


def load(
    name: str | os.PathLike[str] = "default", *, threads: int | None = None, device: str = "cpu"
) -> Model:
    """Load a model. A str is a model's name, else a folder; a Path is always a folder.

    `threads` is how many score at once; by default, one for each core that the process may use.
    `device` is "cpu" or "cuda".
    """
    compute = Compute(threads, device)
    model = _find(name)
    model._run_on(compute)
    return model


def _find(name: str | os.PathLike[str]) -> Model:
    if not isinstance(name, str | os.PathLike):
        raise InputTypeError(f"A model is a name or a folder, not {type(name).__name__}.")
    if isinstance(name, str) and name in ENTRIES:
        return _load_entry(ENTRIES[name])
    if isinstance(name, str) and not os.path.isdir(name):  # noqa: PTH112 - pathlib may raise.
        raise ModelError(
            f"{name!r} is neither a model's name nor a folder. The names are: {', '.join(ENTRIES)}."
        )
    given = os.fspath(name)
    # A folder called "default" mustn't pass for that model, as in an index that names it.
    model = _load_folder(Path(name), f"./{given}" if given in ENTRIES else given)
    with _blaming(Path(name)):
        _try_out(model)
    return model


@cache
def default_model() -> Model:
    return load()


def as_model(model: Model | str | os.PathLike[str] | None) -> Model:
    """What a `model=` argument stands for: a model, a name, a folder, or None for the default."""
    return default_model() if model is None else model if isinstance(model, Model) else load(model)


def trained_folder(name: str) -> Path:
    """Where a recipe leaves a model so that it loads by name."""
    return home() / "models" / name


def is_trained(entry: Entry) -> bool:
    return entry.train_command is None or (trained_folder(entry.name) / MANIFEST).is_file()


def build(saved: SavedModel, name: str) -> Model:
    for part in saved.lacking_parts():
        if (folder := ENTRIES[part].shipped) is None:
            raise ValueError(f"the model {part} doesn't ship")
        saved = saved.including(part, SavedModel.read(folder, shipped=True))
    for family in FAMILIES:
        if saved.kind in family.kinds:
            if family.extra:
                require_extra(family.extra, f"The model {name}")
            model_class: type[Model] = resolve_name(family.kinds[saved.kind])
            return model_class(saved, name)
    raise ModelError(
        f"The model {name} is of unknown kind {saved.kind[:100]!r}. Upgrade samesense."
    )


def _load_entry(entry: Entry) -> Model:
    family = next(family for family in FAMILIES if entry in family.entries)
    if family.extra:
        require_extra(family.extra, f"The model {entry.name}")
    if entry.untrained:
        return build(entry.untrained, entry.name)
    if not is_trained(entry):
        raise ModelError(f"The model {entry.name} isn't trained yet. Run: {entry.train_command}")
    folder = entry.shipped or trained_folder(entry.name)
    return _load_folder(folder, entry.name, shipped=entry.shipped is not None)


def _load_folder(folder: Path, name: str, *, shipped: bool = False) -> Model:
    saved = SavedModel.read(folder, shipped=shipped)
    with _blaming(folder):
        return build(saved, name)


def _try_out(model: Model) -> None:
    """Files may pass their checksums and still not fit together. That shouldn't show in mid-job."""
    with np.errstate(all="ignore"):
        if not all(map(math.isfinite, model._score_sentences([_TRIAL_PAIR]))):
            raise ValueError("its scores aren't numbers")


@contextmanager
def _blaming(folder: Path) -> Iterator[None]:
    try:
        yield
    except (SamesenseError, ImportError, OSError):
        raise
    except Exception as error:  # A wrong setting or array can fail in any library, in any way.
        fault = f"a file or setting is missing or wrong ({str(error)[:300]!r})"
        raise damaged(folder, fault) from error
