"""Seeing through accents, British spellings, slips and abbreviations."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.distance import OSA, LCSseq

_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "ı": "i"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
# What a scanner or a finger puts for a letter.
_PUT_FOR = {"0": "o", "1": "l", "i": "l", "3": "e", "5": "s", "rn": "m", "vv": "w", "cl": "d"}
_LOOK_ALIKE = re.compile("|".join(_PUT_FOR))
_LONG_WORD = 8
_RULES = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w[^aeiouct])our(?=s?$|ed|ing|ite|abl|ful|less|hood|al|er)|(?<=\w[dm])our", "or"),
        (r"(?<=\w\w[^aeiouvwcp])is(?=e[sdr]?$|ers$|ing$|ation)|(?<=\w\wic)is(?=e|ing)", "iz"),
        (r"(?<=\wal)ys(?=e[dr]?$|ing$)", "yz"),
        (r"(?<=[aeins][tb])re(?=s?$)", "er"),
        (r"(?<=def|off|lic)ence", "ense"),
        (r"(?<=\w\w[bcdnrsuv][ea])ll(?=ed$|ing$|ers?$|ors?$)", "l"),
        (r"(?<=log)ue(?=s?$)", ""),
        (r"ae(?=m|d|sth|c|ol)|(?<!\w)oe(?=[sd])|(?<=rh)oe|(?<=f)oe(?=t)|(?<=pn)oe", "e"),
    )
]
# Each rule needs one of these, and most words have none.
_HINT = re.compile("our|is|ys|[tb]re|ence|ll|ue|[ao]e")
_WORDS = dict(
    pair.split(":")
    for pair in """grey:gray tyre:tire tyres:tires cheque:check cheques:checks programme:program
    programmes:programs aluminium:aluminum mould:mold mouldy:moldy plough:plow kerb:curb
    jewellery:jewelry pyjamas:pajamas sceptical:skeptical sceptic:skeptic draught:draft cosy:cozy
    practise:practice practised:practiced practising:practicing enrol:enroll fulfil:fulfill
    enrolment:enrollment fulfilment:fulfillment instalment:installment instalments:installments
    judgement:judgment ageing:aging enquiry:inquiry enquiries:inquiries enquire:inquire disc:disk
    manoeuvre:maneuver sulphur:sulfur yoghurt:yogurt doughnut:donut moustache:mustache
    speciality:specialty artefact:artifact whiskey:whisky chilli:chili neighbour:neighbor
    neighbours:neighbors behaviour:behavior behaviours:behaviors""".split()
)


def unaccented(word: str) -> str:
    """In lower case, without accents."""
    word = word.casefold()
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.translate(_LETTERS))
    # The stroke of "≠" is no accent.
    kept = "".join(each for each in letters if each == "\u0338" or not unicodedata.combining(each))
    return (unicodedata.normalize("NFC", kept) if "\u0338" in kept else kept) or word


def transliterated(word: str) -> str:
    """Müller as Mueller."""
    return unaccented(word.casefold().translate(_UMLAUTS))


def name_skeleton(word: str) -> str:
    """What a name's spellings share: Philip and Phillip, Sara and Sarah, Erik and Eric."""
    word = re.sub(r"(?<=[^cst])h", "", unaccented(word).replace("ph", "f"))
    return re.sub(r"(.)\1", r"\1", re.sub("c(?![hei])", "k", word).replace("y", "i"))


@lru_cache(1 << 16)
def american(word: str) -> str:
    """A lower-case word's American spelling. It may mangle a word that has only one spelling."""
    if word in _WORDS:
        return _WORDS[word]
    for pattern, replacement in _RULES if _HINT.search(word) else ():
        word = pattern.sub(replacement, word)
    return word


def is_slip(written: str, word: str) -> bool:
    """Whether a non-word is one slip from a word: "recieve", or "stee1" from a scanner."""
    if len(word) > 2 and written != word and _shape(written) == _shape(word):
        return True
    if (
        min(len(written), len(word)) <= 3
        or not written.isalpha()
        or (slips := OSA.distance(written, word, score_cutoff=2)) > 2
    ):
        return False
    if slips == 2:
        # The right letters, misplaced or wrongly doubled: "restaraunt", "tommorow".
        return len(word) >= _LONG_WORD and set(written) == set(word) and len(written) == len(word)
    # A letter put in front may be a prefix, as in "aseptic".
    return written[1:] != word and word[1:] != written


def _shape(word: str) -> str:
    return _LOOK_ALIKE.sub(lambda found: _PUT_FOR[found[0]], word)


def is_abbreviation(short: str, word: str) -> bool:
    """Whether it is a word's start, or its first letter and later consonants: "approx", "mgr"."""
    short = short.removesuffix("s") if word.endswith("s") and len(short) > 2 else short
    if not (1 < len(short) < len(word) and short[0] == word[0] and short.isalpha()):
        return False
    consonants = not set(short[2:]) & set("aeiou") or (len(short) > 3 and word.endswith(short[1:]))
    return word.startswith(short) or (consonants and LCSseq.similarity(short, word) == len(short))
