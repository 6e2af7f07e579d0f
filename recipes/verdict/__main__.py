"""Fit a model's verdict on the development pairs, and write it into the model's folder."""

import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from recipes.verdict.edit_fit import fit_edit_model
from recipes.verdict.examples import Example, fitting_examples
from recipes.verdict.fit import fit_verdict
from recipes.verdict.readings import cached_readings
from samesense.compare.edits import EDIT_MODEL, edit_model
from samesense.compare.evidence import PLAIN_VERDICT, evidence_of
from samesense.model import build, load
from samesense.models.inference import KIND as JUDGE
from samesense.models.protocols import Reading
from samesense.models.registry import RETRIEVER
from samesense.models.saved import SavedModel


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.verdict", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="saved models, the best last")
    parser.add_argument(
        "--edits", action="store_true", help="first refit the edit model, which all verdicts read"
    )
    parser.add_argument(
        "--plain", action="store_true", help="then refit the verdict of models that have none"
    )
    arguments = parser.parse_args()
    if arguments.plain and not arguments.folders:
        parser.error("--plain takes a part of the last folder's verdict. Name one.")
    if arguments.edits:
        # Its own words would otherwise hide from it the pairs that taught them.
        _write(EDIT_MODEL, {"words": [], "weights": {}})
        _write(EDIT_MODEL, fit_edit_model(load(RETRIEVER)))
        edit_model.cache_clear()
    examples = fitting_examples()
    verdicts = [_refit(folder, examples) for folder in arguments.folders]
    if arguments.plain:
        # No links, judgements or score, so that it rests on nothing peculiar to one model.
        nothing = Reading(0, [], [], np.zeros((0, 0), dtype=np.float32), linked=True)
        plain = fit_verdict(examples, [evidence_of(e.a, e.b, nothing) for e in examples])
        # Every model has a score on the same scale, and it tells unrelated texts best.
        plain["weights"]["unrelated"] = verdicts[-1]["weights"]["unrelated"]
        _write(PLAIN_VERDICT, plain)


def _refit(folder: Path, examples: list[Example]) -> dict[str, Any]:
    saved = SavedModel.read(folder)
    settings = {name: value for name, value in saved.settings.items() if name != "verdict"}
    pairs = [(example.a, example.b) for example in examples]
    model = build(replace(saved, settings=settings), "unfitted")
    readings = cached_readings(model, pairs)
    evidence = [evidence_of(*pair, reading) for pair, reading in zip(pairs, readings, strict=True)]
    verdict = fit_verdict(
        examples, evidence, model.small_judge if model.saved.find_part(JUDGE) else None
    )
    replace(saved, settings=settings | {"verdict": verdict}).write(folder)
    return verdict


def _write(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
