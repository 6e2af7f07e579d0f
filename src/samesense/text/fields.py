"""The cells of records: what a column holds, and the tokens that a cell is compared by."""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from samesense.lexicon.record_words import (
    class_of,
    is_concrete,
    is_given_name,
    is_ordinary,
    is_verb,
)
from samesense.lexicon.spelling import american, unaccented
from samesense.lexicon.word_lists import grammar, record_words
from samesense.lexicon.wordnet import NOUN, senses
from samesense.text.values.units import units_named

FieldType = Literal["sentence", "name", "code", "phone", "email", "address", "amount", "date"]
FIELD_TYPES: tuple[FieldType, ...] = get_args(FieldType)


class Token(NamedTuple):
    #: One spelling for all the ways of writing it.
    text: str
    #: word, minor, letter, number, measure, code, phone, email, amount or date.
    kind: str
    #: Its column's place among those compared.
    field: int
    written: str
    #: What it is a value of, such as "mass", "colour" or "flat", if that is known.
    slot: str = ""
    #: For a measure, in its dimension's base unit.
    value: float = 0.0


_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?/\d\d?/\d\d(?:\d\d)?|\d\d?[-.]\d\d?[-.]\d{4}"
    rf"|\d\d?(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]\d\d(?:\d\d)?"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)? ?, \d{{4}}"
)
_EMAIL = r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+"
_PHONE = (
    r"\+\d(?:[ ().-]{0,2}\d){7,14}|(?:1[ .-])?\(?\d{3}[ )/.-]{1,3}\d{3}[ .-]{1,3}\d{4}"
    r"|\(?0[1-9]\d{0,3}\)?(?: \d{3,4} ?\d{3,4}| \d{6}|(?: \d\d){4})"
)
_FIGURE = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+"
_POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_PIECE = re.compile(
    rf"(?<!\w)(?:(?P<email>{_EMAIL})|(?P<date>{_DATE})|(?P<phone>{_PHONE})"
    rf"|(?P<amount>-?[$£€¥₹] ?[-(]?(?:{_FIGURE})))(?!\w)"
    # A figure, unless it opens a code such as 51644c-01.
    rf"|(?P<figure>(?:(?<!\S)-)?(?:\d\d?/\d\d?|{_FIGURE}))(?![-/.]?\d)"
    r"(?P<unit>[ -]?(?:fl\.? oz|[^\W\d_x]+)(?=x\d|/\d+[a-z]{1,2}\b|(?![-/]?\w*\d)\b)"
    r"|[\"%]|(?=x\d)|(?!\w))"
    # The x of a size such as 10x20, unlike that of X100.
    r"|(?P<by>(?:(?<=[\dm\"])|(?<=\d ))x"
    r"(?=\d+(?:\.\d+)?(?:[a-z]{1,2}|x[\dx.]+[a-z]{0,2})?(?![\w-])))"
    r"|(?P<code>(?=[\w./-]{0,40}\d)[^\W_]+(?:[-/.][^\W_]+)*\+?)"
    r"|(?P<word>[^\W_]+(?:[+#]+(?!\w)|(?<=\b\w)-(?!\w))?)"
    r"|(?P<symbol>[^\w\s\0-\x7f]+|!?[=<>+]+)"
)
_AMOUNT = re.compile(
    rf"[^\d.]*(?P<figure>{_FIGURE}|\d{{1,3}}(?:\.\d{{3}})+(?:,\d\d)?)"
    r"\W*(?:[a-z]{3})?"
)
_SEPARATORS = re.compile(r"[\W_]+")
_APOSTROPHE = re.compile(r"(?<=[^\W\d]) ?\\?'(?=s\b)|(?<=[^\W\d])['`´](?=[^\W\d])")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\b[a-z])\.(?=[a-z]\.)", ""),  # I.B.M.
        (r"\b(?:no|nr|number|v|version)\.? ?(?=\d[\d.]*(?![\w/-]))", ""),  # No. 5, v2.0
        (r"\((\d[\d,]*[,.]\d+)\)", r"-\1"),  # (4,200) in accounts
        (r"^([a-z-]+), ([a-z-]+(?: [a-z]\.?)?)$", r"\2 \1"),  # Smith, John
        (r"(\d \D{1,30} )dr\b(?!\.? [a-z]+$)", r"\1drive"),  # 12 Mill Dr
    )
]
# What exports put in a cell that has no value.
_PLACEHOLDER = re.compile(r"[-?.\s]*|n/?a|#n/a|none|null|nan|unknown|tbc|tbd")
# Other units' symbols are more often words or parts of codes in a product's name.
_DIMENSIONS = frozenset(
    "mass length volume area data power voltage frequency charge ratio pixels".split()
)
# 1.500 is a thousand times more in Germany, so it equals only itself.
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_LOCAL_PHONE_DIGITS = 6
_NOT_UNITS = ("st", "stone", "hp", "pc")
#: Longer numbers are taken for codes.
_MOST_NUMBER_DIGITS = 4
#: In a code this short, a mark between digits matters: 2.5A isn't 25A.
_SHORT_CODE = 4


def is_missing(cell: str) -> bool:
    return _PLACEHOLDER.fullmatch(cell.lower()) is not None


def tokens_of(cell: str, holds: FieldType, field: int) -> list[Token]:
    """The tokens of a normalised cell, in order. Phones, emails and dates are found in any text."""
    if is_missing(cell):
        return []
    # Case is all that tells these from milliwatts, milliohms and megabytes.
    cell = re.sub(r"(?<=\d) ?M([WΩb])\b", r" mega\1", cell)
    text = unaccented(html.unescape(cell))
    if holds in ("code", "phone", "amount", "date") and any(map(str.isdigit, text)):
        parts = re.split(r"[;,|] | / ", text) if holds in ("code", "phone") else [text]
        return [_value(part, holds, field) for part in parts]
    if holds == "code":
        return [_value(text, holds, field)]
    text = _APOSTROPHE.sub("", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = [token for piece in _PIECE.finditer(text) for token in _read(piece, field)]
    return list(_with_labels(tokens))


def _read(piece: re.Match[str], field: int) -> Sequence[Token]:
    kind, text = piece.lastgroup or "", piece[0]
    if kind == "unit":
        return _figure(piece["figure"], piece["unit"], field)
    if kind == "symbol":
        is_symbol = unicodedata.category(text[-1])[0] == "S" and text not in "®™©×"
        return [Token(text, "word", field, text)] if is_symbol else []
    return [_word(text, field) if kind in ("word", "by") else _value(text, kind, field)]


@lru_cache(1 << 17)
def _word(word: str, field: int) -> Token:
    group, text = record_words().get(word) or ("", american(word))
    if text.isdecimal():
        return Token(text, "number", field, word, value=float(text))
    if len(word) == 1:
        return Token(word, "letter", field, word)
    slot = "" if group in ("minor", "street", "spelling", "label", "pack") else group
    return Token(text, "minor" if group in ("minor", "title") else "word", field, word, slot)


@lru_cache(1 << 16)
def _figure(figure: str, after: str, field: int) -> Sequence[Token]:
    """A number and the word after it: one measure, one code, or two tokens."""
    word, written, amount = after.lstrip(" -"), figure + after, _amount(figure)
    joined = bool(word) and word == after
    units = units_named(word) or units_named(word.upper())
    is_long = figure.isdigit() and (len(figure) > _MOST_NUMBER_DIGITS or figure.startswith("00"))
    is_long &= not (units and len(word) > 1)
    if _AMBIGUOUS.fullmatch(figure):
        return [Token(figure + word, "code", field, written)]
    if joined and word in ("st", "nd", "rd", "th"):
        word = ""
    elif units and units[0].dimension in _DIMENSIONS and word not in _NOT_UNITS and not is_long:
        base, slot = units[0].in_base(amount), units[0].dimension
        return [Token(f"{base:.6g} {slot}", "measure", field, written, slot, base)]
    elif class_of(word) == "pack" and figure.isdigit() and not is_long:
        return [Token(f"pack {amount:g}", "measure", field, written, "pack")]
    elif joined and len(word) <= 2 and word != "x":
        return [_value(written, "code", field)]
    if is_long or re.fullmatch(r"\d+\.\d\d|\d{3,}\.\d", figure):
        number = _value(figure, "code" if is_long else "amount", field)
    else:
        number = Token(f"{amount:g}", "number", field, figure, value=amount)
    return [number, *(_word(each, field) for each in _SEPARATORS.split(word) if each)]


def _amount(figure: str) -> float:
    if "/" in figure:
        above, below = map(float, figure.split("/"))
        return above / (below or 1)
    # A comma is a decimal mark unless three digits follow it, as in 1,500 but not 0,125.
    if re.fullmatch(r"-?0,\d+|[-\d.]*,(?:\d\d?|\d{4,})", figure) or figure.count(".") > 1:
        figure = figure.replace(".", "").replace(",", ".")
    return float(figure.replace(",", ""))


def _value(written: str, kind: str, field: int) -> Token:
    text = _SEPARATORS.sub("", written) + "+" * written.endswith("+")
    if kind == "code" and len(text) <= _SHORT_CODE:
        text = re.sub(r"(?<!\d)[^\w+]|[^\w+](?!\d)|_", "", written)
    elif kind == "email":
        text = written
    elif kind == "phone":
        # Without its prefixes, one number is the end of the other.
        number = re.split(r"(?<=\d) ?(?:x|ext)", written.replace("(0)", ""))[0]
        digits = re.sub(r"\D", "", number).lstrip("0")[-10:]
        text = digits if len(digits) >= _LOCAL_PHONE_DIGITS else text
    elif kind == "date":
        text = _date(written)
    elif kind == "amount" and (found := _AMOUNT.fullmatch(written)):
        value = _amount(found["figure"]) * (-1 if re.search(r"[-(]", written) else 1)
        figure = found["figure"] if _AMBIGUOUS.fullmatch(found["figure"]) else f"{abs(value):.15g}"
        currency = re.sub(r"[\d\s.,()-]", "", written)
        return Token(
            f"{'-' * (value < 0)}{figure} {currency}".strip(), kind, field, written, value=value
        )
    return Token(text, kind, field, written)


def _date(written: str) -> str:
    """The year's last two digits, the month and the day, then any time. 03/04 is 3 April."""
    compact = re.fullmatch(r"(\d{4})(\d\d)(\d\d)", written)
    numbers = [int(n) for n in (compact.groups() if compact else re.findall(r"\d{1,9}", written))]
    months = [place for place, name in enumerate(_MONTHS, 1) if name in written]
    numbers[1:1] = months[:1]
    if len(numbers) < 3:
        return written
    year, month, day = numbers[:3] if numbers[0] > 31 else numbers[2::-1]
    if month > 12:
        month, day = day, month
    time = [*numbers[3:], *re.findall(r"\+|pm", written)] if any(numbers[3:]) else []
    return "-".join(map(str, [year % 100, month, day, *time]))


def _with_labels(tokens: Sequence[Token]) -> Iterator[Token]:
    """Makes one token of "flat 2b", "size 9" and "box of 12"."""
    place = 0
    while place < len(tokens):
        token, taken = tokens[place], 1
        if (group := class_of(token.written)) in ("label", "pack"):
            after = tokens[place + 1 : place + 3]
            filler = bool(after) and after[0].text == "of"
            value = after[filler] if len(after) > filler else token
            wanted = ("number", "letter", "code") if group == "label" else ("number",)
            is_pack = filler or token.written in ("pack", "pk", "bx")
            if value.kind in wanted and len(value.text) <= 5 and (group == "label" or is_pack):
                taken = 2 + filler
                written = " ".join(each.written for each in tokens[place : place + taken])
                text = f"{token.text} {value.text}"
                token = Token(text, "measure", token.field, written, token.text)
        yield token
        place += taken


#: A column has a type if this share of its cells look like it. The rest are mistakes and notes.
_MOST = 0.6
_SHAPES: dict[FieldType, str] = {
    "sentence": r"\{.*\}|\[.*\]",  # Their verdict compares JSON as data.
    "email": _EMAIL,
    "date": rf"(?:{_DATE})(?:[ t]\d\d?:[\d:.+z-]+ ?(?:[ap]m)?)?"
    r"|(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d",
    "phone": rf"(?:{_PHONE})(?: ?(?:x|ext\.?) ?\d+)?",
    "address": _POSTCODE,
    "code": r"\d{4,}|0\d+",
    "amount": r"[-($£€ ]*\d[\d,.:]*\)? ?(?:[%$£€]|usd|eur|gbp)?",
}
# Digits alone could be any of these, so the column's name decides.
_HEADINGS: dict[FieldType, str] = {
    "phone": r"phone|mobile|\btel\b|\bcell\b|\bfax\b",
    "address": r"zip|post ?code|postal|street|house",
    "amount": r"price|cost|amount|total",
    "date": r"date|\bdob\b|birth",
}


_CLAUSE_CLASSES = ("pronoun", "possessive", "auxiliary", "modal", "question", "negator")
_NAMING = ("code", "number", "measure", "contact", "listed", "given_name", "unknown", "proper_name")
_SAYING = ("clause_word", "determiner", "grammar_word", "verb", "inflected_verb", "abstract")
#: What speaks for sentences (1) or for names (-1): shares of a cell's tokens, then its form.
TRAITS = {
    **dict.fromkeys(_NAMING, -1),
    **dict.fromkeys(_SAYING, 1),
    **{
        "concrete": -1,
        "has_clause_word": 1,
        "ends_sentence": 1,
        "has_code": -1,
        "has_name": -1,
        "length": 0,
    },
}


def type_by_shape(cells: Sequence[str], heading: str) -> FieldType | None:
    """What a column of normalised cells holds, if their shape says so. None is left for text."""

    def mostly(pattern: str) -> bool:
        return sum(bool(re.fullmatch(pattern, c.lower())) for c in cells) >= _MOST * len(cells)

    if mostly(r".*(?:[=≠<>≤≥]| [+*^] ).*"):
        return "sentence"  # A formula says something, and its order and brackets count.
    for holds, pattern in _HEADINGS.items():
        if re.search(pattern, heading.lower().replace("_", " ")) and mostly(r"[\W\d]+"):
            return holds
    for holds, pattern in _SHAPES.items():
        if mostly(pattern):
            return holds
    if mostly(r"(?=.*\d)(?!.*[a-z]{4} |.* [a-z]{4})[^\s,]+(?: [^\s,]+)?"):
        return None if mostly(rf"(?:{_FIGURE}) ?[a-z]+|apt .*") else "code"
    streets = "|".join(word for word, (group, _) in record_words().items() if group == "street")
    # It opens with its number or flat, unlike a name that has an address joined to it.
    is_address = mostly(rf"(?:(?:flat|apt|unit|suite) .{{1,6}})?\d.* (?:{streets})\b.*")
    return "address" if is_address else None


def traits_of(cell: str) -> list[float]:
    """In the order of TRAITS."""
    tokens = tokens_of(cell, "name", 0)
    counts = Counter(map(_trait, tokens))
    last = cell.lower().rpartition(" ")[2]
    return [
        *(counts[trait] / (len(tokens) or 1) for trait in (*_NAMING, *_SAYING, "concrete")),
        counts["clause_word"] > 0
        or re.search(r"(?:n't|'m|'re|'ve|'ll|\bcannot)\b", cell.lower()) is not None,
        last.endswith(("?", "!")) or (last.endswith(".") and not class_of(last[:-1])),
        counts["code"] > 0,
        any(counts[trait] for trait in _NAMING),
        math.log1p(len(tokens)),
    ]


def _trait(token: Token) -> str:
    word = token.written
    group = grammar().get(word, ("",))[0]
    if group and not (group == "filler" and class_of(word)):
        kind = "determiner" if group == "determiner" else "grammar_word"
        return "clause_word" if group in _CLAUSE_CLASSES else kind
    if token.kind not in ("word", "minor"):
        return {"phone": "contact", "email": "contact", "amount": "number"}.get(
            token.kind, token.kind
        )
    if is_verb(word):
        return "inflected_verb" if word.endswith(("s", "ed")) else "verb"
    if class_of(word) in ("minor", "title"):
        return "listed"
    if is_given_name(word):
        return "given_name"
    if is_ordinary(word) or not word.isascii():
        return (
            "word"
            if token.slot or not senses(word, NOUN)
            else "concrete"
            if is_concrete(word)
            else "abstract"
        )
    return "proper_name" if senses(word) else "unknown"
