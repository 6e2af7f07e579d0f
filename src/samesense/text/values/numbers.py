"""Reading one number, in digits or words: 1,500, 2½, twenty-first, two thirds, half a million."""

import re
import unicodedata
from dataclasses import dataclass

from samesense.text.values.scan import any_of

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_SMALL_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth
    nineteenth""".split()

CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
ORDINALS = (
    {word: n for n, word in enumerate(_SMALL_ORDINALS)}
    | {word[:-1] + "ieth": 10 * n for n, word in enumerate(_TENS, 2)}
    | {"hundredth": 100, "thousandth": 1000, "millionth": 10**6}
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "grand": 1e3, "lakh": 1e5, "million": 1e6}
SCALES |= {"mln": 1e6, "mn": 1e6, "crore": 1e7, "billion": 1e9, "bln": 1e9, "bn": 1e9}
SCALES |= {"trillion": 1e12, "tn": 1e12}
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {
    word + plural: n for word, n in ORDINALS.items() if n > 2 for plural in ("", "s")
}
_VULGAR = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
# A longer one is compared as a word, since sums on it could overflow.
_LONGEST_NUMERAL = 100

_ONES = any_of(_SMALL[1:10])
_FIRSTS = any_of(_SMALL_ORDINALS[1:10])
#: Patterns for 0 to 99 in words.
SMALL_WORDS = rf"(?:{any_of(_TENS)}(?:[- ]{_ONES}\b)?|{any_of(_SMALL)})\b"
ORDINAL_WORDS = rf"(?:{any_of(_TENS)}[- ]{_FIRSTS}|{any_of(ORDINALS)})\b"
#: The words that a number can begin with.
OPENERS = frozenset([*CARDINALS, *ORDINALS, *SCALES, "a", "an", "half", "quarter"]) - {
    *("grand", "mln", "mn", "bln", "bn", "tn")
}

_DIGITS = re.compile(
    rf"(?:(?P<whole>\d{{1,3}})[ -])?(?P<top>\d{{1,2}})[/⁄](?P<bottom>[1-9]\d?|100)(?![\d/])"
    rf"|(?P<before>\d*) ?(?P<vulgar>[{_VULGAR}])"
    r"|(?P<grouped>[1-9]\d{0,2}(?:(?:(?:,\d{3}){0,9}|(?:,\d\d){1,9}),\d{3}|(?:'\d{3}){1,9})"
    r"(?:\.\d+)?(?!\d))"
    # Spaces group digits, but not in "2 500 ml bottles", "6 330ml cans" or "Pixel 8 128 GB".
    r"|(?P<european>[1-9]\d{0,2}(?:(?: \d{3}){0,9} (?:0\d\d(?!\d)|\d{3}\b(?![:/]|-[a-z]| [gmt]b\b"
    r"| [a-z]{1,2} [a-z]{3,}s\b))(?:[.,]\d\d?\b)?|(?:\.\d{3}){2,9}(?![\d,.]\d|\d)))"
    r"|(?<!\d,)(?P<comma>(?:\d{1,3}(?:\.\d{3}){1,9}|\d+),\d\d?|0,\d+)(?!,?\d)"
    r"|(?P<plain>\d*\.\d+(?:e[-+]?\d\d?\b)?|\d+(?:e[-+]?\d\d?\b)?)(?P<nth>(?:st|nd|rd|th)\b)?"
)
#: As an amount, 1.10 is 1.1. As a version it is nine releases later.
TELLING_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_POWER = re.compile(r" ?\^ ?(-?\d\d?)\b|([⁰¹²³⁴-⁹]{1,2})")
_SMALL_NUMBER = re.compile(SMALL_WORDS)
_ORDINAL = re.compile(rf"(?!{any_of(_TENS)}[- ]second (?!time|floor|of\b)[a-z]){ORDINAL_WORDS}")
_SCALE = re.compile(rf"[ -]?(?:(?:of )?an? )?({any_of(SCALES)})\b")
_REST = re.compile(r",? (?:and )?|-")
_POINT = re.compile(rf" point((?: (?:{_ONES}|zero|oh)\b)+)")
_PART = re.compile(rf"[- ]({any_of(_PARTS)})\b")
_AND_A_PART = re.compile(r"[ -]and[ -](?:an?|one|(three))[ -](half|quarter|third)s?\b")
_SPOKEN_YEAR = re.compile(rf"(nineteen|twenty)[ -](?!{_ONES}\b)(?:oh[ -])?({SMALL_WORDS})")
_OF = re.compile(r" of\b|(?![ -][a-z])| (?:off|more|less|full|cup|a|an|to|in|and)\b")


@dataclass(frozen=True)
class Number:
    amount: float
    end: int
    ordinal: bool = False
    fraction: bool = False


def small_number(words: str) -> int:
    """The value of digits, or of what SMALL_WORDS or ORDINAL_WORDS matched."""
    if digits := re.match(r"\d+", words):
        return int(digits.group())
    return sum(CARDINALS.get(word) or ORDINALS.get(word, 0) for word in re.split("[- ]", words))


def read_number(text: str, start: int) -> Number | None:
    """The number that begins at `start` in a lower-case text."""
    number = _in_digits(text, start) or _in_words(text, start)
    if number is None or number.ordinal:
        return number
    return with_added_part(text, _scaled(text, with_added_part(text, number)))


def with_added_part(text: str, number: Number) -> Number:
    """Take in a following "and a half"."""
    if not (part := _AND_A_PART.match(text, number.end)):
        return number
    return Number(number.amount + (3 if part[1] else 1) / _PARTS[part[2]], part.end())


def plain(amount: float) -> str:
    return f"{amount:.0f}" if amount == round(amount) else f"{amount:.10g}"


def _in_digits(text: str, start: int) -> Number | None:
    match = _DIGITS.match(text, start)
    if not match or match.end() - start > _LONGEST_NUMERAL:
        return None
    if match["top"]:
        amount = int(match["whole"] or 0) + int(match["top"]) / int(match["bottom"])
        return Number(amount, match.end(), fraction=True)
    if match["vulgar"]:
        amount = float(match["before"] or 0) + unicodedata.numeric(match["vulgar"])
        return Number(amount, match.end(), fraction=True)
    if match["grouped"]:
        return Number(float(re.sub("[,']", "", match["grouped"])), match.end())
    if match["european"]:
        digits = re.sub(r"[ .](?=\d{3})", "", match["european"])
        return Number(float(digits.replace(",", ".")), match.end())
    amount = float(match["plain"] or match["comma"].replace(".", "").replace(",", "."))
    if 0 < amount <= 100 and (power := _POWER.match(text, match.end())):
        exponent = int(power[1] or unicodedata.normalize("NFKC", power[2]))
        if amount >= 1:
            return Number(amount**exponent, power.end())
    return Number(amount, match.end(), ordinal=bool(match["nth"]))


def _in_words(text: str, start: int) -> Number | None:
    if year := _SPOKEN_YEAR.match(text, start):
        return Number(100 * CARDINALS[year[1]] + small_number(year[2]), year.end())
    if ordinal := _ORDINAL.match(text, start):
        return Number(small_number(ordinal.group()), ordinal.end(), ordinal=True)
    if small := _SMALL_NUMBER.match(text, start):
        amount = small_number(small.group())
        if point := _POINT.match(text, small.end()):
            decimals = "".join(str(CARDINALS.get(word, 0)) for word in point[1].split())
            return Number(float(f"{amount}.{decimals}"), point.end())
        part = _PART.match(text, small.end())
        if part and (amount == 1) != part[1].endswith("s"):
            return Number(amount / _PARTS[part[1]], part.end(), fraction=True)
        return Number(amount, small.end())
    word = re.match("[a-z]*", text[start : start + 12])
    opener = word.group() if word else ""
    end = start + len(opener)
    if opener == "half" or (opener == "quarter" and text.startswith((" of a", "-"), end)):
        return Number(1 / _PARTS[opener], end, fraction=True)
    if opener in SCALES and _SCALE.match(text, start):
        return Number(1, start)
    if opener in ("a", "an"):
        # "a third of them" is a fraction, and "a third attempt" isn't.
        part = _PART.match(text, end)
        if part and (part[1] in ("half", "quarter") or _OF.match(text, part.end())):
            return Number(1 / _PARTS[part[1]], part.end(), fraction=True)
        if (scale := _SCALE.match(text, end)) and scale[1] != "grand":
            return Number(1, end)
    return None


def _scaled(text: str, number: Number) -> Number:
    """Take in "hundred", "million" and so on, and the smaller numbers that follow them."""
    total, group, end = 0.0, number.amount, number.end
    while scale := _SCALE.match(text, end):
        size = SCALES[scale[1]]
        if total + group > 1e18 or (" a" in scale.group() and not number.fraction):
            break
        group, end = group * size, scale.end()
        if size >= 1000:
            total, group = total + group, 0.0
        gap = _REST.match(text, end)
        if gap and (last := _ORDINAL.match(text, gap.end())) and "and" in gap.group():
            return Number(total + group + small_number(last.group()), last.end(), ordinal=True)
        if not (gap and (rest := _SMALL_NUMBER.match(text, gap.end()))):
            if group == 0:
                break
            continue
        further = _SCALE.match(text, rest.end())
        # "two hundred and three hundred" are two numbers.
        if further and SCALES[further[1]] >= size and (size >= 1000 or further[1] == scale[1]):
            break
        group, end = group + small_number(rest.group()), rest.end()
    return number if end == number.end else Number(total + group, end)
