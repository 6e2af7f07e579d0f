"""Loading a model takes longer than most tests do, so the tests share what has been loaded.

The shipped models share their scorers. Any other is built afresh, from parts that are known by
their bytes, so a damaged or retrained file is still read.
"""

from functools import cache, lru_cache

import pytest

import samesense.model
from samesense.models import saved
from samesense.models.neural import model as neural
from samesense.models.registry import ENTRIES

_SHIPPED = {name: ENTRIES[name] for name in ("default", "fast")}
_load = samesense.model._load_named
_load_once = cache(_load)
_recent = lru_cache(8)
_session, _tokenizer = _recent(neural.open_session), _recent(neural.BertTokenizer)
_unpacked = _recent(saved.unpack_arrays)
_patch = pytest.MonkeyPatch()


def _model(name, compute):
    if ENTRIES[name] is not _SHIPPED.get(name) or compute.device == "cuda":
        return _load(name, compute)
    model = _load_once(name, compute)
    return samesense.Model(model.scorer, name, compute, model.saved)


def _arrays(content):
    return {name: array.copy() for name, array in _unpacked(content).items()}


def start():
    _patch.setattr(samesense.model, "_load_named", _model)
    _patch.setattr(neural, "open_session", _session)
    _patch.setattr(neural, "BertTokenizer", _tokenizer)
    _patch.setattr(saved, "unpack_arrays", _arrays)


def stop():
    _patch.undo()
