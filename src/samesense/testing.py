"""Asserting in a test that a text means what it should."""

from collections.abc import Iterable

from samesense.compare.policy import AliasTable, Ignore, checked_policy
from samesense.errors import InputError, InputTypeError
from samesense.jobs.oneway import Case, grade, support
from samesense.model import ModelChoice, as_model
from samesense.models.inputs import checked_text

__all__ = ["assert_correct", "assert_same_meaning", "assert_supported"]


def assert_same_meaning(
    actual: str,
    expected: str | Iterable[str],
    *,
    allow_extra: bool = False,
    ignore: Ignore = (),
    aliases: AliasTable = None,
    model: ModelChoice = None,
) -> None:
    """Raise AssertionError, with the differences, unless `actual` means what a reference does.

    Args:
        actual: The text under test.
        expected: One reference, or several, of which any will do.
        allow_extra: Let `actual` say more than the reference, but not less or anything against it.
            That is, `actual` must support the reference.
        ignore, aliases: As for `explain`.
        model: A model, a name or a folder. The default model if left out.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    checked_text(actual, "actual")
    if isinstance(expected, bytes) or not isinstance(expected, Iterable):
        raise InputTypeError(
            f"expected must be a str or a list of them, not {type(expected).__name__}."
        )
    given = [expected] if isinstance(expected, str) else expected
    references = [checked_text(reference, "Each reference") for reference in given]
    if not references:
        raise InputError("expected is empty. Give at least one reference.")
    policy, chosen = checked_policy(ignore, aliases), as_model(model)

    failures = []
    for reference in references:
        explanation = chosen.explain_under(policy, actual, reference)
        if explanation.verdict == "same":
            return
        failures.append(explanation)
    which = "the reference" if len(failures) == 1 else f"any of the {len(failures)} references"
    if allow_extra:
        from samesense.jobs.oneway.checker import Checker
        from samesense.jobs.oneway.supporting import supports

        cases = [Case(reference, (actual,)) for reference in references]
        found = supports(Checker(chosen, policy), cases, every_sentence=True)
        if any(each.verdict == "supported" for each in found):
            return
        reports = [str(each) for each in sorted(found, key=lambda each: -each.probability)]
        raise AssertionError(
            "\n".join([f"The text (the source) doesn't bear out {which}.", *reports])
        )
    reports = [str(failure) for failure in sorted(failures, key=lambda failure: -failure.score)]
    raise AssertionError(
        "\n".join([f"The text (A) doesn't mean the same as {which} (B).", *reports])
    )


def assert_supported(
    claim: str,
    source: str | Iterable[str],
    *,
    question: str | None = None,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> None:
    """Raise AssertionError, with each claim's evidence, unless the source supports them all.

    Args:
        claim, source, question, model, ignore, aliases: As for `support`.
    """
    __tracebackhide__ = True
    found = support(claim, source, question=question, model=model, ignore=ignore, aliases=aliases)
    if found.verdict != "supported":
        raise AssertionError(f"The source doesn't support the text.\n{found}")


def assert_correct(
    answer: str,
    reference: str | Iterable[str],
    *,
    question: str | None = None,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> None:
    """Raise AssertionError, with what is wrong or missing, unless the answer is correct.

    Args:
        answer, reference, question, model, ignore, aliases: As for `grade`.
    """
    __tracebackhide__ = True
    found = grade(answer, reference, question=question, model=model, ignore=ignore, aliases=aliases)
    if found.verdict != "correct":
        raise AssertionError(f"The answer isn't correct.\n{found}")
