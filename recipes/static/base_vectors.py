"""The vocabulary, and the vectors that training starts from.

WordLlama knows how much a word matters but spells most words in fragments. MiniLM, reading a word
alone, knows its synonyms. Each piece starts as a blend of the two.
"""

import re
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import torch
import wordfreq
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from samesense.atomic import atomic_file
from samesense.models.saved import pack_arrays
from samesense.models.static.words import HASHED_ROWS
from samesense.models.word_pieces import CONTINUES

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
DIMENSIONS = 256

Floats = NDArray[np.float32]

# Frequent words that the encoder's own vocabulary would split.
_EXTRA_WORDS = 20_000
_EXTRA_WORD = re.compile(r"[a-z]{2,32}('(t|re|ve|ll|d|m))?")
_EXTRA_PIECES = ("##'s", "##'", "##.", "##,")
# WordLlama's typical length, and how far its lengths are evened out.
_TYPICAL_SIZE, _SIZE_POWER = 16.0, 0.7
_FRAGMENT_SIZE, _HASHED_SIZE = 0.7, 0.45


@dataclass(frozen=True)
class BaseVectors:
    pieces: list[str]
    #: One row per piece, then the hashed rows. A row's length is its weight in a text.
    vectors: Floats
    #: What else training may know of each row: its frequency and its kind.
    facts: Floats


def base_vectors(work: Path) -> BaseVectors:
    """The encoder's pass takes a minute or two, so it is kept in `work`."""
    path = work / "word-encodings.npz"
    if not path.is_file():
        pieces, encodings = _encoded_vocabulary()
        with atomic_file(path) as stream:
            stream.write(pack_arrays({"pieces": np.array(pieces), "encodings": encodings}))
    with np.load(path) as stored:
        pieces, encodings = stored["pieces"].tolist(), stored["encodings"]
    llama = _wordllama(pieces)
    sizes = (np.linalg.norm(llama, axis=1, keepdims=True) / _TYPICAL_SIZE) ** _SIZE_POWER
    sizes[[piece.startswith(CONTINUES) for piece in pieces]] *= _FRAGMENT_SIZE
    return with_hashed_rows(pieces, _blended(llama, encodings) * sizes)


def with_hashed_rows(pieces: list[str], vectors: Floats) -> BaseVectors:
    hashed = _unit(np.random.default_rng(0).normal(size=(HASHED_ROWS, vectors.shape[1])))
    facts = [
        (
            wordfreq.zipf_frequency(piece, "en") / 3 * piece[0].isalpha(),
            piece.startswith(CONTINUES),
            piece[-1].isdigit(),
            not piece[-1].isalnum(),
            False,
        )
        for piece in pieces
    ]
    facts += [(0, False, False, False, True)] * HASHED_ROWS
    table = np.vstack([vectors, hashed * _HASHED_SIZE], dtype=np.float32)
    return BaseVectors(pieces, table, np.array(facts, np.float32))


def _encoded_vocabulary() -> tuple[list[str], Floats]:
    from transformers import AutoModel, AutoTokenizer  # Slow to import, and needed only once.

    tokenizer = AutoTokenizer.from_pretrained(ENCODER, revision=_REVISION)
    encoder = AutoModel.from_pretrained(ENCODER, revision=_REVISION)
    known = tokenizer.get_vocab()
    pieces = [p for p in sorted(known, key=known.get) if p.isascii() and not re.match(r"\[.", p)]
    pieces = list(dict.fromkeys([*pieces, *_EXTRA_PIECES]))
    frequent = wordfreq.top_n_list("en", 3 * _EXTRA_WORDS)
    pieces += [w for w in frequent if w not in known and _EXTRA_WORD.fullmatch(w)][:_EXTRA_WORDS]

    ids = tokenizer([piece.removeprefix(CONTINUES) for piece in pieces])["input_ids"]
    lengths = np.array([len(each) for each in ids])
    encodings = np.zeros((len(pieces), encoder.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, len(alike) // 256 + 1):
                states = encoder(torch.tensor([ids[row] for row in rows])).last_hidden_state
                encodings[rows] = states.mean(1).numpy()
    return pieces, encodings


def _wordllama(pieces: list[str]) -> Floats:
    # Read from its files, since importing the package sets up logging.
    folder = Path(str(distribution("wordllama").locate_file("wordllama")))
    table = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"]
    splitter = Tokenizer.from_file(str(folder / "tokenizers/l2_supercat_tokenizer_config.json"))

    def tokens(piece: str) -> list[int]:
        # Its vocabulary has case: "Obama" is one token, and "obama" two fragments.
        cased = [f"▁{form}" for form in (piece, piece.title(), piece.upper())]
        forms = cased if piece[0].isalpha() else [piece.removeprefix(CONTINUES)]
        return min(([t.id for t in splitter.model.tokenize(form)] for form in forms), key=len)

    return np.array([table[tokens(piece)].sum(0, dtype=np.float32) for piece in pieces])


def _blended(llama: Floats, encodings: Floats) -> Floats:
    centred = _unit(encodings) - _unit(encodings).mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    # Half-way to whitened. The last axes are empty, since layer norms leave a few unused.
    evened = centred @ axes / variances.clip(variances[10]) ** 0.25
    both = np.hstack([_unit(llama), _unit(evened)])
    return _unit(both @ np.linalg.eigh(both.T @ both)[1][:, -DIMENSIONS:])


def _unit(rows: NDArray[np.floating]) -> Floats:
    unit: Floats = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)
    return unit
