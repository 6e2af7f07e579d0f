"""Asserting in a test that a text means what it should."""

import os
from collections.abc import Iterable

from samesense.errors import InputError, InputTypeError
from samesense.models.base import Model
from samesense.models.inputs import checked_text
from samesense.models.options import AliasTable, Ignore, checked_options
from samesense.models.registry import as_model

__all__ = ["assert_same_meaning"]


def assert_same_meaning(
    actual: str,
    expected: str | Iterable[str],
    *,
    allow_extra: bool = False,
    ignore: Ignore = (),
    aliases: AliasTable = None,
    model: Model | str | os.PathLike[str] | None = None,
) -> None:
    """Raise AssertionError, with the differences, unless `actual` means what a reference does.

    `expected` is one reference or several, of which any will do. With `allow_extra`, `actual`
    may say more than the reference, but neither less nor anything against it.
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
    options = checked_options(ignore, aliases, allow_extra)
    judge = as_model(model)

    failures = []
    for reference in references:
        explanation = judge._explain_one(actual, reference, options)
        if explanation.verdict == "same":
            return
        failures.append(explanation)
    which = "the reference" if len(failures) == 1 else f"any of the {len(failures)} references"
    reports = [str(failure) for failure in sorted(failures, key=lambda failure: -failure.score)]
    raise AssertionError(
        "\n".join([f"The text (A) doesn't mean the same as {which} (B).", *reports])
    )
