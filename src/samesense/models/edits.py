"""Replacing stretches of a text."""

from collections.abc import Iterable

#: The start, the end, and what takes their place.
Edit = tuple[int, int, str]


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Of edits that overlap, the one that starts last is made."""
    untouched = len(text)
    for start, end, replacement in sorted(edits, reverse=True):
        if end <= untouched:
            text, untouched = text[:start] + replacement + text[end:], start
    return text
