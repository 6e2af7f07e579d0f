"""`samesense grade`: whether each row's answer is right, by its reference."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from samesense.cli.checks import CaseColumns, Check, Outcome, add_check_arguments, run_check
from samesense.cli.options import chosen_model, verdict_options
from samesense.jobs.oneway import GRADE_NAMES, Case
from samesense.jobs.oneway.results import Grade

_ADDED = {"verdict": str, "credit": float, "reason": str}


def add_arguments(parser: ArgumentParser) -> None:
    add_check_arguments(parser, GRADE_NAMES, "correct")


def run(arguments: Namespace) -> int:
    from samesense.jobs.oneway.checker import Checker
    from samesense.jobs.oneway.grading import grades

    policy, model = verdict_options(arguments), chosen_model(arguments)

    def outcomes(cases: Sequence[Case]) -> list[Outcome]:
        return [*map(_outcome, grades(Checker(model, policy), cases))]

    columns = CaseColumns(GRADE_NAMES, arguments)
    check = Check("correct", _ADDED, columns.wanted, columns.reader, outcomes)
    return run_check(arguments, check, may_fail=arguments.check)


def _outcome(found: Grade) -> Outcome:
    cells = [found.verdict, None if found.verdict == "unknown" else found.credit, found.reason]
    return Outcome(found.verdict, found.reason, cells, found, found.warnings)
