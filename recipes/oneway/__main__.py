"""Fit the heads of `support` and `grade`, and write them in place."""

import json
from argparse import ArgumentParser

from recipes.oneway.fit import fitted, read_sources
from samesense.compare.one_way import HEADS_FILE, OTHER_KINDS
from samesense.models.accurate.model import KIND as ACCURATE

KINDS = {"default": OTHER_KINDS, "accurate": ACCURATE}

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m recipes.oneway", description=__doc__)
    parser.add_argument("models", nargs="+", choices=KINDS, help="whose judge to fit them for")
    heads = json.loads(HEADS_FILE.read_text("utf-8"))
    for model in parser.parse_args().models:
        heads[KINDS[model]] = fitted(read_sources(model))
    HEADS_FILE.write_text(json.dumps(heads, indent=2) + "\n", "utf-8")
