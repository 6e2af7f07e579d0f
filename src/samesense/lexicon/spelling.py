"""Seeing through accents and British spellings."""

import re
import unicodedata
from functools import lru_cache

_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "ı": "i"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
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
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or word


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
