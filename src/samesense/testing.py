"""Asserting in a test that a text means what it should."""

from collections.abc import Iterable

from samesense.compare.policy import AliasTable, Ignore, checked_policy
from samesense.errors import InputError, InputTypeError
from samesense.model import ModelChoice, as_model
from samesense.models.inputs import checked_text

__all__ = ["assert_same_meaning"]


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
    policy = checked_policy(ignore, aliases, allow_extra)
    chosen = as_model(model)

    failures = []
    for reference in references:
        explanation = chosen.explain_under(policy, actual, reference)
        if explanation.verdict == "same":
            return
        failures.append(explanation)
    which = "the reference" if len(failures) == 1 else f"any of the {len(failures)} references"
    reports = [str(failure) for failure in sorted(failures, key=lambda failure: -failure.score)]
    raise AssertionError(
        "\n".join([f"The text (A) doesn't mean the same as {which} (B).", *reports])
    )
