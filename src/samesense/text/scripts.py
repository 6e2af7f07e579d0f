"""Where words end, in scripts with spaces and without."""

import re
import unicodedata

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
#: One character of a script that puts no spaces between words.
UNSPACED = re.compile(f"[{_UNSPACED}]")
# Korean has spaces, but joins units to numbers, and particles to those.
_HANGUL = re.compile("[\uac00-\ud7a3]")


def is_word_character(character: str) -> bool:
    r"""`\w` leaves out the marks in which Hindi and Thai write their vowels."""
    return character.isalnum() or unicodedata.category(character).startswith("M")


def is_inside_word(text: str, position: int) -> bool:
    """Whether the characters on both sides surely belong to one word or one number."""
    if not 0 < position < len(text):
        return False
    before, after = text[position - 1], text[position]
    if unicodedata.category(after).startswith("M"):
        return True
    if not (is_word_character(before) and after.isalnum()) or UNSPACED.search(before + after):
        return False
    if _HANGUL.search(before + after):
        run = re.search(r"\S*\Z", text[:position])
        return not (run and any(map(str.isdecimal, run[0])))
    return before.isdecimal() == after.isdecimal()
