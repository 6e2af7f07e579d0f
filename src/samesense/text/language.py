"""Noticing text that isn't English, on which the models' scores mean little."""

import re
import unicodedata

_WORD = re.compile(r"\b[^\W\d_]+\b")
_ENGLISH = frozenset(
    """the of and to is are was were be been it its that this these those for with as at by from
    on not or but if you your we our they their he his she her have has had does did can could
    would should how what why when where who which there my about into than please""".split()
)
# Frequent words of other languages in Latin script that are rare as English words.
_FOREIGN = frozenset(
    """le la les un une des du de et est sont je tu il elle nous vous ils ne pas que qui dans avec
    sur mon ma mes ce cette au aux très suis
    el los las una es está están por para con del se mi su yo muy pero como cómo en hay qué y
    der das und ist sind nicht ich ein eine einen mit für auf dem den zu sie wir wie mein meine
    wird habe es im auch nach bitte
    lo gli di che è non sono della il mio mia ho questo
    os um uma não da em é eu meu minha você são
    het een niet ik van zijn mijn voor
    och är inte jag att det og ikke jeg på nie jest się bir ve bu yang dan tidak saya""".split()
)
_FOREIGN_BYTES = frozenset(word.encode() for word in _FOREIGN)
_LOWER_LETTERS = bytes(ord(c.lower() if c.isalpha() else " ") for c in map(chr, range(128))) * 2


def looks_english(text: str) -> bool:
    """False only on good evidence: codes, names and a few accents pass as English."""
    if text.isascii():
        # Most texts end here, at a tenth of the cost.
        if len(_FOREIGN_BYTES.intersection(text.encode().translate(_LOWER_LETTERS).split())) < 2:
            return True
    elif _mostly_other_script(text):
        return False
    # Capitals after the first word mark names, such as Los Angeles or La Paz.
    words = _WORD.findall(text)
    common = {word.lower() for word in words[:1]} | {word for word in words if word.islower()}
    foreign = len(common & _FOREIGN)
    english = len({word.lower() for word in words} & _ENGLISH)
    return foreign < 2 or foreign <= 2 * english


def _mostly_other_script(text: str) -> bool:
    latin = other = 0
    for character in text:
        if character.isalpha():
            is_latin = unicodedata.name(character, "").startswith("LATIN")
            latin, other = latin + is_latin, other + (not is_latin)
    if latin == other == 0:
        pictures = any(unicodedata.category(character) == "So" for character in text)
        return pictures and not any(character.isdigit() for character in text)
    # One Greek letter beside digits is a unit, as in "5 μ" or "10 Ω".
    return other > latin and not (other == 1 and any(c.isdigit() for c in text))
