"""Scoring a folder of tables into a new folder with the same file names."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from samesense import progress
from samesense.errors import InputError
from samesense.io.destination import real_path
from samesense.io.tables.table import DELIMITED_SUFFIXES
from samesense.jobs.scoring.engine import Engine
from samesense.jobs.scoring.parts import Parts, Survey
from samesense.progress import log

# Not .json, which beside data is mostly its description.
TABLE_SUFFIXES = (*DELIMITED_SUFFIXES, ".jsonl", ".ndjson", ".xlsx", ".parquet")
# Hidden files, and the markers and locks of Spark and Excel.
_NOT_DATA = (".", "_", "~$")


def tables_in(source: Path) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"Can't read {error.filename}: {error.strerror}.")

    tables: list[str] = []
    others: list[str] = []
    for folder, inner, names in os.walk(source, onerror=refuse, followlinks=True):
        above = Path(folder).relative_to(source).parents
        if any(Path(folder).samefile(source / each) for each in above):
            raise InputError(f"{folder} is a link to a folder that holds it. Remove the link.")
        inner[:] = [name for name in inner if "=" in name or not name.startswith(_NOT_DATA)]
        for path in (Path(folder, name) for name in names if not name.startswith(_NOT_DATA)):
            is_table = path.suffix.lower() in TABLE_SUFFIXES and path.stat().st_size > 0
            (tables if is_table else others).append(os.fspath(path.relative_to(source)))
    kinds = ", ".join(TABLE_SUFFIXES)
    if not tables:
        raise InputError(f"{source} holds no tables. Their names must end with one of: {kinds}.")
    if others:
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        log.warning(f"warning: left out, as empty or not {kinds}: {min(others)}{more}.")
    return sorted(tables)


def check_target(source: Path, target: Path) -> None:
    if real_path(target).is_relative_to(source.resolve()):
        raise InputError(f"{target} is within the input. Give -o a folder outside it.")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists, and won't be replaced. Give -o a new or empty folder.")
    if target.suffix.lower() in TABLE_SUFFIXES and target.suffix != source.suffix:
        raise InputError(
            f"A folder is scored into a folder, and {target.name} looks like a file's name. "
            f"Give -o a name such as {target.stem}."
        )


def score_folder(parts: Parts, names: Sequence[str], target: Path, engine: Engine) -> None:
    """Every file is checked before any is scored, and none appears until all are written."""
    with progress.task("Checking", len(names), "files") as advance:
        surveys: list[Survey] = []
        for survey in engine.map(parts.survey, names):
            surveys.append(survey)
            advance(1)
    _check_alike(sorted((each for each in surveys if each.rows), key=lambda each: each.name))
    rows = sum(each.rows for each in surveys)
    score_files(parts, names, rows, engine)

    written = parts.checkpoints.folder / "written"
    shutil.rmtree(written, ignore_errors=True)
    with progress.task("Writing", len(names), "files") as advance:
        for messages in engine.map(partial(parts.assemble, written), names):
            for message in messages:
                log.warning(message)
            advance(1)
    # A worker that was killed while writing has left its attempt behind.
    for attempt in list(written.rglob(".*.partial")):
        shutil.rmtree(attempt)
    _move(written, target.resolve())
    log.info(f"Wrote {rows:,} rows in {len(names):,} file{'s' * (len(names) > 1)} to {target}.")


def score_files(parts: Parts, names: Sequence[str], rows: int, engine: Engine) -> None:
    with progress.task("Scoring", rows, "rows") as advance:
        for count in engine.score(parts, names, rows):
            advance(count)


def _check_alike(surveys: Sequence[Survey]) -> None:
    for survey in surveys:
        if survey.columns != surveys[0].columns:
            raise InputError(
                "The files' text columns differ. Name them with --a and --b, or score the files "
                f"apart.\n  {surveys[0].name}: {surveys[0].comparing}"
                f"\n  {survey.name}: {survey.comparing}"
            )
    if surveys:
        log.info(surveys[0].comparing)


def _move(written: Path, target: Path) -> None:
    try:
        written.rename(target)
    except OSError:
        # Windows replaces no folder, and nothing replaces a mount point.
        if not target.is_dir() or any(target.iterdir()):
            raise
        shutil.copytree(written, target, dirs_exist_ok=True)
