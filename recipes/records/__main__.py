"""Fit the scorer of records, and write its manifest. It takes about two minutes."""

import json

from recipes.records.fit import DOMAINS, examples_of, fit_column, fit_pairs, training_tables
from samesense.models.records import MANIFEST, shipped_scorer


def main() -> None:
    manifest = json.loads(MANIFEST.read_text("utf-8")) | {"column": fit_column()}
    # The pairs are compared as their columns' types say, so those weights are written first.
    MANIFEST.write_text(json.dumps(manifest), "utf-8")
    shipped_scorer.cache_clear()
    examples = {name: [*map(examples_of, training_tables(name))] for name in DOMAINS}
    manifest["pair"], manifest["context"] = fit_pairs(examples)
    manifest["domains"] = DOMAINS
    MANIFEST.write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
