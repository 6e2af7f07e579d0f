"""Printing the outcome of `samesense reproduce`, for either paper."""

from samesense.cli.paper_tables import print_paper_tables
from samesense.cli.terminal import note, print_json
from samesense.training.papers.outcome import Reproduction


def print_reproduction(result: Reproduction, *, as_json: bool) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        print_paper_tables(result.tables)
    if result.figures:
        note(f"Figures: {', '.join(map(str, result.figures))}")
    note(f"Ready for --model: {', '.join(result.models)}")
