"""`samesense support`: whether each row's source bears out its claim."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from samesense.cli.checks import CaseColumns, Check, Outcome, add_check_arguments, run_check
from samesense.cli.options import chosen_model, verdict_options
from samesense.jobs.oneway import SUPPORT_NAMES, Case
from samesense.jobs.oneway.results import Support

_ADDED = {"verdict": str, "probability": float, "reason": str, "evidence": str}


def add_arguments(parser: ArgumentParser) -> None:
    add_check_arguments(parser, SUPPORT_NAMES, "supported")


def run(arguments: Namespace) -> int:
    from samesense.jobs.oneway.checker import Checker
    from samesense.jobs.oneway.supporting import supports

    policy, model = verdict_options(arguments), chosen_model(arguments)

    def outcomes(cases: Sequence[Case]) -> list[Outcome]:
        return [*map(_outcome, supports(Checker(model, policy), cases))]

    columns = CaseColumns(SUPPORT_NAMES, arguments)
    check = Check("supported", _ADDED, columns.wanted, columns.reader, outcomes)
    return run_check(arguments, check, may_fail=arguments.check)


def _outcome(found: Support) -> Outcome:
    """The evidence is that of the claims which gave the verdict."""
    cited = (each for c in found.claims if c.verdict == found.verdict for each in c.evidence)
    evidence = " … ".join(dict.fromkeys(" ".join(each.span.text.split()) for each in cited))
    probability = None if found.verdict == "unknown" else found.probability
    cells = [found.verdict, probability, found.reason, evidence]
    return Outcome(found.verdict, found.reason, cells, found, found.warnings)
