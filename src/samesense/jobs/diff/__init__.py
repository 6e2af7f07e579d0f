"""Comparing two documents sentence by sentence, through moves, splits and merges."""

from itertools import islice

from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import warn
from samesense.jobs.diff.result import Diff, Segment
from samesense.model import Model, ModelChoice, as_model
from samesense.models.inputs import checked_str, too_long

__all__ = ["Diff", "Segment", "compare_documents", "diff"]

MAX_DOCUMENT_CHARACTERS = 2_000_000
MAX_LINES = 200_000
MAX_SENTENCES = 20_000


def diff(
    a: str,
    b: str,
    *,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> Diff:
    """What is the same, reworded, in conflict, added and removed, from document `a` to `b`.

    Args:
        a, b: The documents' texts.
        model: A model, a name or a folder. The default model if left out.
        ignore, aliases: As for `explain`.
    """
    policy = checked_policy(ignore, aliases)
    found = compare_documents(as_model(model), a, b, policy)
    for warning in found.warnings:
        warn(warning)
    return found


def compare_documents(
    model: Model, a: str, b: str, policy: Policy, *, max_sentences: int = MAX_SENTENCES
) -> Diff:
    """As `diff`, but its warnings are only kept in the result."""
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.diff.edits import Edits
    from samesense.jobs.diff.layout import sentences_in, words_in
    from samesense.jobs.diff.segments import assemble

    documents = {"Document A": a, "Document B": b}
    for label, text in documents.items():
        check_document(text, label)
    known_words = words_in(a) | words_in(b)
    sides = []
    for label, text in documents.items():
        sides.append(list(islice(sentences_in(text, known_words), max_sentences + 1)))
        if len(sides[-1]) > max_sentences:
            raise too_long(label, max_sentences, "sentences")
    edits = Edits(sides[0], sides[1], model, policy)
    return assemble(edits, (a, b), model.policy(policy), model.fingerprint)


def check_document(text: object, label: str) -> None:
    text = checked_str(text, label, "Read a file first, and join a list of lines.")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise too_long(label, MAX_DOCUMENT_CHARACTERS, "characters")
    if len(text.splitlines()) > MAX_LINES:
        raise too_long(label, MAX_LINES, "lines")
