"""Keeping users' text from driving a terminal."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelled out, as Python would write them."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)
