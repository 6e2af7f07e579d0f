"""Top-1 accuracy of `match` beside MiniLM's cosine, on plain paraphrases and with near-misses.

Each left row's paraphrase is among the right rows. The others there are filler, and the second
texts of the part's related but different STS pairs. Then a look-alike of each left row is added.
"""

import random
from argparse import ArgumentParser

import numpy as np
from peers import encoder
from planting import near_miss_of, overlap, planted_table

import samesense
from recipes import splits
from samesense.cli.terminal import print_table


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000, help="at most; the pairs run out first")
    parser.add_argument("--part", choices=("held_out", "development"), default="held_out")
    parser.add_argument("--models", nargs="+", default=["default", "fast"])
    arguments, rng = parser.parse_args(), random.Random(0)
    table = planted_table(arguments.rows, arguments.part)
    left = [pair.original for pair in table.paraphrases]
    answers = [pair.partner for pair in table.paraphrases]
    # One that shares most words with a planted text may be another right answer, unlabelled.
    related = [p.b for p in splits.pairs(arguments.part) if p.gold is not None and p.gold < 3]
    related = [text for text in related if all(overlap(text, own) < 0.5 for own in left + answers)]
    plain = list(dict.fromkeys(answers + related + table.filler))
    made = (near_miss_of(pair, arguments.part, rng) for pair in table.paraphrases)
    near = [pair.partner for pair in made if pair]

    texts = list(dict.fromkeys(left + plain + near))
    vectors = dict(zip(texts, encoder().encode(texts, normalize_embeddings=True), strict=True))
    rows = []
    for title, right in (("Plain", plain), (f"With {len(near)} near-misses", plain + near)):
        right = rng.sample(right, len(right))
        cosines = encoder().similarity(*(stack(vectors, side) for side in (left, right)))
        chosen = [[right[row] for row in cosines.argmax(1)]]
        chosen += [
            [m.text for m in samesense.match(left, right, model=n)] for n in arguments.models
        ]
        correct = [sum(map(str.__eq__, answers, (text or "" for text in own))) for own in chosen]
        rows.append([title, f"{len(right):,}", *(f"{n / len(left):.1%} ({n})" for n in correct)])
    print(f"{len(left)} left rows")
    print_table(["", "Right rows", "MiniLM cosine", *arguments.models], rows)


def stack(vectors: dict[str, np.ndarray], texts: list[str]) -> np.ndarray:
    return np.stack([vectors[text] for text in texts])


if __name__ == "__main__":
    main()
