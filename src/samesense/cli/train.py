"""`samesense train`: adapt a model to the user's own labels."""

from argparse import ArgumentParser, Namespace
from typing import Any

from samesense.adapt import train
from samesense.cli.label_options import (
    add_label_options,
    labelled_file,
    output_folder,
    save_and_report,
)
from samesense.cli.options import chosen_model
from samesense.cli.terminal import fixed, interval, print_table, printable
from samesense.models.protocols import TOP_SCORE

_ENDING = "trained"
_MEASURES = {
    "pearson": "score: Pearson",
    "spearman": "score: Spearman",
    "mae": "score: MAE on your scale",
    "auc": "score: AUC",
    "accuracy": "same: accuracy",
    "precision": "same: precision",
    "recall": "same: recall",
}
_OUTCOMES = {
    "better": "Training helped.",
    "mixed": "Training helped by one measure, and seems to harm another. Choose by yours.",
    "worse": "Training did harm. Keep using {model}.",
    "unclear": "Training didn't clearly help: the changes are within chance. "
    "Keep using {model}, or label more pairs.",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_label_options(parser, _ENDING)
    parser.add_argument(
        "--ordered",
        action="store_true",
        help="the first text is a reference: what the second lacks may count unlike what it adds",
    )
    parser.add_argument(
        "--hold-out",
        type=float,
        metavar="SHARE",
        help="never train on this share of the pairs (default: cross-validate; 0.2 with --full)",
    )
    parser.add_argument(
        "--full", action="store_true", help="fine-tune the network too; needs samesense[train]"
    )


def run(arguments: Namespace) -> int:
    folder, model = output_folder(arguments, _ENDING), chosen_model(arguments)
    labelled = labelled_file(arguments, model)
    trained = train(
        labelled.pairs,
        labelled.gold,
        model=model,
        scale=arguments.scale,
        same_from=arguments.same_from,
        ordered=arguments.ordered,
        hold_out=arguments.hold_out,
        full=arguments.full,
    )
    save_and_report(trained, folder, _print_report, as_json=arguments.json)
    return 0


def _print_report(report: dict[str, Any]) -> None:
    trained, held_out = report["trained_pairs"], report["held_out_pairs"]
    how = "each held out in turn" if report["cross_validated"] else f"{held_out:,} others held out"
    print(printable(f"{report['model']}, trained on {trained:,} pairs, with {how}"))
    stages = ("before", "quick", "after") if report["mode"] == "full" else ("before", "after")
    rows = [
        [
            _MEASURES[name],
            *(fixed(row[stage], 3) for stage in stages),
            interval(row["change_interval"], 3, sign="+"),
        ]
        for name, row in report["measures"].items()
    ]
    print_table(("held-out", *stages, "95% interval of the change"), rows)
    if clear := [name for name, row in report["measures"].items() if _is_clear(row)]:
        print(
            f"Changed beyond chance: {', '.join(_MEASURES[n].partition(': ')[2] for n in clear)}."
        )
    print(printable(_OUTCOMES[report["outcome"]].format(model=report["model"])))
    if "quick" in stages:
        print('"quick" is without fine-tuning. If that does as well, leave out --full.')
    if not report["texts_apart"]:
        print(
            "A few texts tie the pairs together, so the figures are for new pairs with those texts."
        )
    if "accuracy" not in report["measures"]:
        print("Verdicts weren't trained. To train them, say with --same-from which labels count.")
    if report["ignore"]:
        print(f"As the labels do, verdicts now overlook: {', '.join(report['ignore'])}.")
    if report["scale"] and report["scale"] != [0, TOP_SCORE]:
        worst, best = report["scale"]
        start = f" {'-' if worst < 0 else '+'} {abs(worst):g}" if worst else ""
        print(
            f"Scores run from 0 to 5. Your label is score * {(best - worst) / TOP_SCORE:g}{start}."
        )


def _is_clear(row: dict[str, Any]) -> bool:
    low, high = row["change_interval"] or (0, 0)
    return bool(low > 0 or high < 0)
