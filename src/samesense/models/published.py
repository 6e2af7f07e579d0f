"""The public models under `accurate` and `multilingual`, and how they get onto this machine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from transformers.utils import logging

from samesense.errors import ResourceError
from samesense.progress import log, task

ROBERTA = "cross-encoder/stsb-roberta-large"
DEBERTA = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MDEBERTA = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
#: Each one's revision, and its size in megabytes.
PUBLISHED = {
    ROBERTA: ("2b12c2c0088918e76151fd5937b7bba986ef1f98", 1425),
    DEBERTA: ("6f5cf0a2b59cabb106aca4c287eed12e357e90eb", 378),
    MINILM: ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 480),
    MDEBERTA: ("8adb042d524ecd5c26d3e3ba0e3fbcf7e2d0864c", 574),
}
#: Names a folder that has a copy of each model, such as `stsb-roberta-large`, to use instead.
OWN_COPIES = "SAMESENSE_MODELS"

_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def folder_of(name: str) -> Path:
    """The user's own copy, or else the hub's, which is downloaded on first use."""
    revision, megabytes = PUBLISHED[name]
    own_name = name.partition("/")[2]
    remedy = f"{', '.join(_FILES)} of {name}, revision {revision},"
    if own := os.environ.get(OWN_COPIES):
        folder = Path(own).expanduser() / own_name
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise ResourceError(
                f"{folder} has no {missing[0]}. Put {remedy} there, or unset {OWN_COPIES}."
            )
        return folder
    cached = [try_to_load_from_cache(name, file, revision=revision) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    log.info("Downloading %s from Hugging Face (%s MB)", name, f"{megabytes:,}")
    try:
        with no_progress_bars(), task(f"Downloading {own_name}", None, "files") as advance:
            for file in _FILES:
                path = hf_hub_download(name, file, revision=revision)
                advance(1)
    except Exception as error:  # The hub's client passes on those of its HTTP library.
        raise ResourceError(
            f"Couldn't download {name} ({megabytes:,} MB): {str(error)[:300]!r}. Try again, or "
            f"put {remedy} in FOLDER/{own_name} and set {OWN_COPIES}=FOLDER."
        ) from error
    return Path(path).parent


@contextmanager
def no_progress_bars() -> Iterator[None]:
    """Transformers and the hub's client draw their own, and a library mustn't print."""
    were_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            logging.enable_progress_bar()
