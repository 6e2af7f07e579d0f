"""Whether two records that match are so alike that `dedupe` may drop one of them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from samesense.compare.record_links import Likeness, Side
from samesense.compare.records import CONTACTS, Comparison, RecordComparer, fields_of, is_proper
from samesense.text.fields import Token


def is_accounted_for(comparer: RecordComparer, comparison: Comparison) -> bool:
    """Whether nothing that differs could mark another thing. Only then may a row be dropped."""
    a, b = comparison.sides
    filled = fields_of(a.tokens), fields_of(b.tokens)
    shared, identifiers = filled[0] & filled[1], comparer.identifiers((a, b))
    is_housed = comparer.is_housed(a)
    left_a, left_b = ([*_unexplained(side, "email" in identifiers)] for side in (a, b))
    # Colleagues share a firm and its phone. One person's two emails both hold their name.
    emails = [token.text.partition("@")[0] for token in left_a + left_b if token.kind == "email"]
    words = (t.text for t, x in a.links() if x and t.field == comparer.lead and t.kind == "word")
    if len(emails) > 1 and not any(all(word in own for own in emails) for word in words):
        return False
    for own, other in (left_a, left_b), (left_b, left_a):
        for token in (token for token in own if token.field in shared):
            rivals = {rival.kind for rival in other if rival.field == token.field}
            if not _may_differ(comparer, token, rivals, identifiers, is_housed):
                return False
    order = [(t.kind, at) for t, at in zip(a.tokens, a.partner, strict=True) if at >= 0]
    if not _ascending(at for kind, at in order if kind in ("number", "code", "amount", "date")):
        return False
    if identifiers or comparer.lead not in shared:
        return bool(identifiers)
    # Initials, another order, and a name with nothing else in common need more to go on.
    return is_housed or (
        {Likeness.RESPELT, Likeness.SHORTENED}.isdisjoint(a.likeness + b.likeness)
        and _ascending(at for kind, at in order if kind != "minor")
        and (len(shared) > 1 or shared in filled)
    )


def has_rivals(comparison: Comparison) -> bool:
    """Whether each has a word or value that the other lacks, in one column."""
    a, b = (
        {t.field for t in side.left(Likeness.RESPELT) if t.kind not in ("minor", *CONTACTS)}
        for side in comparison.sides
    )
    return bool(a & b)


def _may_differ(
    comparer: RecordComparer, token: Token, rivals: set[str], identifiers: set[str], is_housed: bool
) -> bool:
    """`rivals` are the kinds of the other record's unmatched tokens in the same column."""
    if token.kind in ("minor", *CONTACTS):
        # People have several phones and emails. Ltd and GmbH may be two firms.
        return bool(identifiers) or token.kind not in rivals
    if token.slot or rivals - {"minor", *CONTACTS}:
        return False
    # It is only left out of the other record, as a middle name or a town may be.
    if comparer.types[token.field] == "address":
        return bool(identifiers) or (is_housed and token.kind == "word")
    if token.kind == "letter" or (token.kind == "word" and is_proper(token.text)):
        return bool(identifiers) or is_housed
    is_aside = token.kind == "word" and token.field != comparer.lead
    return "code" in identifiers or (bool(identifiers) and is_aside)


def _unexplained(side: Side, has_email: bool) -> Iterator[Token]:
    field = -1
    for token, likeness in side.links():
        if token.kind not in ("word", "letter"):
            # A shortened code won't do, since its last letter may be the colour.
            least = Likeness.SLIP
        else:
            # Sisters' names may differ in one letter, but their emails differ too.
            least = Likeness.RESPELT if has_email or token.field == field else Likeness.SHORTENED
            field = token.field
        if likeness < least:
            yield token


def _ascending(places: Iterable[int]) -> bool:
    return all(before <= after for before, after in pairwise(places))
