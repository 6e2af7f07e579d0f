"""How near the top `fast` ranks a text's paraphrase among many other texts, beside WordLlama."""

import random
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import samesense
from recipes import splits
from samesense.cli.terminal import print_table

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
RANKS = (1, 10, 100)


def wordllama() -> Embed:
    """From the files in its package, since its own loader asks the hub for the tokenizer."""
    folder = distribution("wordllama").locate_file("wordllama")
    table = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"]
    table = table.astype(np.float32)
    splitter = Tokenizer.from_file(str(folder / "tokenizers/l2_supercat_tokenizer_config.json"))

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = (splitter.encode(text, add_special_tokens=False).ids for text in texts)
        rows = np.array([table[ids].sum(0) for ids in tokens])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    return embed


def paraphrases() -> dict[str, list[splits.SourcePair]]:
    """No sentence of these was trained on."""
    same = [pair for pair in splits.pairs("development", "rewordings") if pair.label == "same"]
    return {
        "Held-out STS 2015, gold 4 or more": [
            pair for pair in splits.pairs("held_out", "sts15") if (pair.gold or 0) >= 4
        ],
        "Close rewordings": same[0::3],
        "Free rewordings": same[1::3],
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--texts", type=int, default=100_000, help="how many other texts")
    arguments = parser.parse_args()
    texts = sorted({text for pair in splits.pairs("train") for text in (pair.a, pair.b)})
    others = random.Random(0).sample(texts, min(arguments.texts, len(texts)))
    embedders = {arguments.model: samesense.load(arguments.model).embed, "WordLlama": wordllama()}
    rows = []
    for name, embed in embedders.items():
        crowd = embed(others)
        for label, pairs in paraphrases().items():
            a, b = embed([pair.a for pair in pairs]), embed([pair.b for pair in pairs])
            ahead = (a @ crowd.T > (a * b).sum(1)[:, None]).sum(1)
            shares = (f"{(ahead < rank).mean():.1%}" for rank in RANKS)
            rows.append((f"{label} ({len(pairs)})", name, *shares))
    print(f"Among {len(others):,} other texts, by exact search")
    print_table(("Paraphrases", "Vectors", *(f"Top {rank}" for rank in RANKS)), sorted(rows))


if __name__ == "__main__":
    main()
