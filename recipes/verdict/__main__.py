"""Fit a model's verdict on the development splits, and write it into the model's folder."""

import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import numpy as np

from recipes.families import families
from recipes.verdict.examples import OPEN_CASES, fitting_examples
from recipes.verdict.fit import fit_verdict
from recipes.verdict.look_alikes import chance_neighbours, ladder_examples
from recipes.verdict.readings import cached_readings
from samesense.compare.evidence import PLAIN_VERDICT, evidence_of
from samesense.model import build, load
from samesense.models.protocols import Reading
from samesense.models.registry import ENTRIES
from samesense.models.saved import SavedModel


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.verdict", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ENTRIES["default"].shipped)
    parser.add_argument("--cases", nargs="*", type=Path, default=OPEN_CASES, help="more pairs")
    parser.add_argument(
        "--plain", action="store_true", help="also refit the verdict of models that have none"
    )
    arguments = parser.parse_args()
    if missing := [path for path in arguments.cases if not path.is_file()]:
        parser.error(f"{missing[0]} is missing. Run from a checkout, or name files with --cases.")

    saved = SavedModel.read(arguments.folder)
    settings = {name: value for name, value in saved.settings.items() if name != "verdict"}
    examples = fitting_examples(arguments.cases)
    examples += ladder_examples(families(development=True))
    examples += chance_neighbours(load("fast"))
    pairs = [(example.a, example.b) for example in examples]
    readings = cached_readings(build(replace(saved, settings=settings), "unfitted"), pairs)
    signals = [evidence_of(*p, reading).signals for p, reading in zip(pairs, readings, strict=True)]
    verdict = fit_verdict(examples, signals)
    replace(saved, settings=settings | {"verdict": verdict}).write(arguments.folder)

    if arguments.plain:
        # No links, judgements or score, so that it rests on nothing peculiar to one model.
        nothing = Reading(0, [], [], np.zeros((0, 0), dtype=np.float32), linked=True)
        plain = fit_verdict(examples, [evidence_of(*pair, nothing).signals for pair in pairs])
        # Every model has a score on the same scale, and it tells unrelated texts best.
        plain["weights"]["unrelated"] = verdict["weights"]["unrelated"]
        PLAIN_VERDICT.write_text(f"{json.dumps(plain, indent=2)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
