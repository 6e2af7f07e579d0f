"""A text as the value readers see it: in lower case, with what is already read blanked out."""

import re
from collections.abc import Iterable

_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_TAKEN = "\0"
_CONTEXT = 32
_DIGIT = re.compile(r"\d")
_LAST_WORD = re.compile(r"([^\W\d_]+)[.:#]? ?#?\Z")
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]+)")
# Words that no number counts, so that "at 5 on Monday" is a time and "at 5 shops" isn't.
_UNCOUNTED = frozenset(
    """on in at and or to for the a an but so if when then as with by from of because sharp today
    tomorrow tonight yesterday this next last every each is was are were will he she it they we i
    you after before until please instead""".split()
)


class Scan:
    def __init__(self, text: str) -> None:
        self.text = text
        # Only ASCII is lowered, since lowering other letters can change a text's length.
        self.lower = text.lower() if text.isascii() else text.translate(_LOWER)
        self.has_digits = _DIGIT.search(text) is not None

    def take(self, start: int, end: int) -> bool:
        """Blank out a stretch, unless part of it is already taken."""
        if _TAKEN in self.lower[start:end]:
            return False
        self.lower = self.lower[:start] + _TAKEN * (end - start) + self.lower[end:]
        return True

    def follows(self, pattern: re.Pattern[str], position: int) -> bool:
        r"""Whether a pattern that ends in \Z matches just before `position`."""
        return pattern.search(self.lower, max(0, position - _CONTEXT), position) is not None

    def word_before(self, position: int) -> str:
        """As written, or "" if something other than a word comes before."""
        match = _LAST_WORD.search(self.text, max(0, position - _CONTEXT), position)
        return match[1] if match else ""

    def word_after(self, position: int) -> str:
        match = _NEXT_WORD.match(self.lower, position)
        return match[1] if match else ""

    def counts_something(self, position: int) -> bool:
        """Whether the number that ends here is followed by a word that it could count."""
        word = self.word_after(position)
        return bool(word) and word not in _UNCOUNTED


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, trying the longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"
