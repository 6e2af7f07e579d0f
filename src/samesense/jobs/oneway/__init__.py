"""The one-way questions: does a source support a claim, and is an answer right?

The work is imported on use, so that `import samesense` doesn't wait for the word lists.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from samesense.compare.policy import AliasTable, Ignore, checked_policy
from samesense.errors import InputError, InputTypeError, warn
from samesense.jobs.oneway.results import Grade, Support
from samesense.model import ModelChoice, as_model
from samesense.models.inputs import MAX_TEXT_CHARACTERS, checked_str, checked_text, too_long

#: As for a document in `diff`.
MAX_SOURCE_CHARACTERS, MAX_SOURCE_SENTENCES = 2_000_000, 20_000
#: What each question calls its two texts, in arguments, flags and messages.
SUPPORT_NAMES, GRADE_NAMES = ("claim", "source"), ("answer", "reference")


class Case(NamedTuple):
    """A claim with its source's passages, or an answer with its references."""

    text: str
    against: tuple[str, ...]
    question: str = ""


def support(
    claim: str,
    source: str | Iterable[str],
    *,
    question: str | None = None,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> Support:
    """Whether a source bears out each sentence of a text, with the evidence.

    Args:
        claim: The text to check, such as a language model's answer or summary.
        source: A text, or several passages, of up to 2,000,000 characters in all.
        question: What the text answers, which a short answer such as "$20" needs.
        model: A model, a name or a folder. The default model if left out.
        ignore, aliases: As for `explain`.
    """
    from samesense.jobs.oneway.checker import Checker
    from samesense.jobs.oneway.supporting import supports

    case, policy = checked_case(claim, source, question), checked_policy(ignore, aliases)
    (found,) = supports(Checker(as_model(model), policy), [case])
    for warning in found.warnings:
        warn(warning)
    return found


def grade(
    answer: str,
    reference: str | Iterable[str],
    *,
    question: str | None = None,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> Grade:
    """Whether an answer is right, by a reference answer, and what it lacks.

    Args:
        answer: A pupil's or a program's answer. It may say more than the reference.
        reference: A right answer, or several, of which any will do.
        question: What was asked. Give it if you can: words taken from it then earn nothing.
        model: A model, a name or a folder, such as one that `calibrate` made from your marks.
        ignore, aliases: As for `explain`.
    """
    from samesense.jobs.oneway.checker import Checker
    from samesense.jobs.oneway.grading import grades

    case = checked_case(answer, reference, question, GRADE_NAMES)
    (found,) = grades(Checker(as_model(model), checked_policy(ignore, aliases)), [case])
    for warning in found.warnings:
        warn(warning)
    return found


def checked_case(
    text: object, against: object, question: object, names: tuple[str, str] = SUPPORT_NAMES
) -> Case:
    """`names` are those of the first two arguments, for messages."""
    if isinstance(against, bytes | Mapping) or not isinstance(against, Iterable):
        kind = type(against).__name__
        raise InputTypeError(f"{names[1]} must be a str or a list of them, not {kind}.")
    texts = tuple(
        checked_str(each, f"{names[1]}[{index}]", "Give its text.")
        for index, each in enumerate([against] if isinstance(against, str) else against)
    )
    # A search may find no passage, but a question can't have no right answer.
    if not texts and names != SUPPORT_NAMES:
        raise InputError(f"{names[1]} is empty. Give at least one reference.")
    limit = MAX_SOURCE_CHARACTERS if names == SUPPORT_NAMES else MAX_TEXT_CHARACTERS
    if (size := sum(map(len, texts))) > limit:
        raise too_long(names[1], limit, "characters", size)
    asked = "" if question is None else checked_text(question, "question")
    return Case(checked_text(text, names[0]), texts, asked)
