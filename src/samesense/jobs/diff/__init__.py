"""Comparing two documents sentence by sentence, through moves, splits and merges."""

from dataclasses import replace
from itertools import islice

from samesense.compare.policy import AliasTable, Ignore, Policy, checked_policy
from samesense.errors import warn
from samesense.io.documents import Document, Limits, plain_document
from samesense.jobs.diff.result import Diff, Segment
from samesense.model import Model, ModelChoice, as_model
from samesense.models.inputs import checked_str, too_long

__all__ = ["Diff", "Segment", "compare_documents", "diff"]

MAX_SENTENCES = 20_000


def diff(
    a: str | Document,
    b: str | Document,
    *,
    model: ModelChoice = None,
    ignore: Ignore = (),
    aliases: AliasTable = None,
) -> Diff:
    """What is the same, reworded, in conflict, added and removed, from document `a` to `b`.

    Args:
        a, b: Each is a plain text, or what `read_document` gives for a file.
        model: A model, a name or a folder. The default model if left out.
        ignore, aliases: As for `explain`.
    """
    policy = checked_policy(ignore, aliases)
    found = compare_documents(as_model(model), a, b, policy)
    for warning in found.warnings:
        warn(warning)
    return found


def compare_documents(
    model: Model,
    a: str | Document,
    b: str | Document,
    policy: Policy,
    *,
    max_sentences: int = MAX_SENTENCES,
) -> Diff:
    """As `diff`, but its warnings are only kept in the result."""
    # Imported here, so that `import samesense` doesn't wait for the word lists and patterns.
    from samesense.jobs.diff.edits import Edits
    from samesense.jobs.diff.segments import assemble
    from samesense.jobs.diff.sentences import readings_of, sentences_of
    from samesense.jobs.diff.structure import Outline

    documents, outlines = (_document(a, "Document A"), _document(b, "Document B")), []
    for document, reading in zip(documents, readings_of(*documents), strict=True):
        sentences = list(islice(sentences_of(document, reading), max_sentences + 1))
        if len(sentences) > max_sentences:
            raise too_long(document.name, max_sentences, "sentences")
        outlines.append(Outline(document, sentences))
    policy = replace(policy, every_word=True)
    return assemble(Edits(outlines, model, policy), model.policy(policy), model.fingerprint)


def _document(given: object, label: str) -> Document:
    if isinstance(given, Document):
        return given
    text = checked_str(given, label, "Give a file to read_document, and join a list of lines.")
    return plain_document(label, text, Limits())
