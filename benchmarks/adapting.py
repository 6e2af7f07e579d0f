"""What `samesense train` gains on sets that no shipped model's score was trained on."""

import random
import time
from argparse import ArgumentParser

import samesense
from recipes import splits
from samesense.evaluation.sts import sts_set

_NAMES = {"pearson": "Pearson", "mae": "MAE", "auc": "AUC", "accuracy": "accuracy of `same`"}


def labelled_sets() -> dict[str, list[tuple[tuple[str, str], float]]]:
    news = sts_set(2012, "MSRpar", "train")
    swaps = splits.pairs("held_out", "paws")
    return {
        "MSRpar, graded": list(zip(news.pairs, news.gold.tolist(), strict=True)),
        "PAWS, yes or no": [((pair.a, pair.b), pair.label == "same") for pair in swaps],
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, nargs="+", default=[40, 500], help="the sizes to try")
    parser.add_argument("--models", nargs="+", default=["default", "fast"])
    parser.add_argument("--full", action="store_true", help="fine-tune; for default only")
    arguments = parser.parse_args()
    print("| Labels | Pairs | Model | Held out, before → after | Outcome | CPU seconds |")
    print("|---|---:|---|---|---|---:|")
    for name, rows in labelled_sets().items():
        for size in arguments.pairs:
            pairs, labels = zip(*random.Random(0).sample(rows, min(size, len(rows))), strict=True)
            scale = (0, 5) if max(labels) > 1 else None
            for model in arguments.models:
                start = time.process_time()
                report = samesense.train(
                    pairs, labels, model=model, scale=scale, full=arguments.full
                ).report
                figures = "; ".join(
                    f"{_NAMES[measure]} {row['before']:.2f} → {row['after']:.2f}"
                    for measure, row in report["measures"].items()
                    if measure in _NAMES
                )
                cells = name, len(pairs), f"`{model}`", figures, report["outcome"]
                print("|", *(f"{cell} |" for cell in cells), f"{time.process_time() - start:.0f} |")


if __name__ == "__main__":
    main()
