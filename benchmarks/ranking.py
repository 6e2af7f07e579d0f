"""How often `match` puts a right entry first for real requests, beside MiniLM's cosine.

The entries are some training requests of each intent, and one with the query's intent is right.
The ranking's numbers were chosen on clinc150. hwu64 is for reporting.
"""

import random
from argparse import ArgumentParser
from collections import defaultdict

import numpy as np
from peers import encoder

import samesense
from samesense.cli.terminal import print_table
from samesense.resources.datasets import data_file


def requests(name: str, part: str) -> list[tuple[str, str]]:
    """Each with its intent, shuffled."""
    files = (data_file(f"{name}/{part}/{file}") for file in ("seq.in", "label"))
    rows = list(zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True))
    return random.Random(0).sample(rows, len(rows))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=("hwu64", "clinc150"), default="hwu64")
    parser.add_argument("--queries", type=int, default=800)
    parser.add_argument("--entries", type=int, nargs="+", default=[3, 30], help="for each intent")
    parser.add_argument("--models", nargs="+", default=["default"])
    arguments = parser.parse_args()
    queries, wanted = zip(*requests(arguments.set, "valid")[: arguments.queries], strict=True)
    by_intent = defaultdict(list)
    for text, intent in requests(arguments.set, "train"):
        if text not in queries:
            by_intent[intent].append(text)

    asked, rows = encoder().encode(list(queries)), []
    for count in arguments.entries:
        entries = {text: intent for intent, own in by_intent.items() for text in own[:count]}
        texts = list(entries)
        nearest = encoder().similarity(asked, encoder().encode(texts)).argmax(1)
        peer = np.equal(wanted, [entries[texts[row]] for row in nearest])
        rows.append([f"{len(texts):,}", f"{peer.mean():.1%}"])
        for model in arguments.models:
            found = samesense.match(queries, texts, types="sentence", model=model)
            ours = np.equal(wanted, [entries.get(each.text, "") for each in found])
            lead = ours.astype(float) - peer
            doubt = 1.96 * lead.std() / np.sqrt(len(lead))
            rows[-1].append(f"{ours.mean():.1%} ({100 * lead.mean():+.1f} ± {100 * doubt:.1f})")
    print(f"{len(queries)} queries of {arguments.set}; in brackets, the lead and its 95% interval")
    print_table(["Entries", "MiniLM cosine", *arguments.models], rows)


if __name__ == "__main__":
    main()
