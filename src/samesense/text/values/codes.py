"""Strings that must match exactly: order numbers, versions, addresses, file names, flags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.word_lists import grammar
from samesense.text.values.numbers import TELLING_ZERO, plain
from samesense.text.values.quantities import Quantity, find_quantities
from samesense.text.values.scan import Scan
from samesense.text.values.units import NO_UNIT, read_unit, units_named
from samesense.text.values.value import Agreement, Value
from samesense.text.values.zones import UTC_OFFSET, minutes_apart

_ENDINGS = """com org net io gov edu uk de co dev app ai txt csv tsv json xml yaml yml toml ini cfg
    conf log md pdf doc docx xls xlsx ppt pptx zip gz tar png jpg jpeg gif svg html css js ts py rb
    go rs java cpp sh exe dll sql env lock""".split()
_LITERAL_HINT = re.compile(r"[@/\\_+#]|\w\.\w|(?<!\S)-|-(?!\w)|0x")
_LITERAL = re.compile(
    r"(?<![\w.+/-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?:[a-z]{2,8}://|www\.)\S*[\w/]"
    r"|[a-z][\w-]{0,63}(?:\.[\w-]+){0,3}\.[a-z]{2,3}/\S*\w"
    r"|(?:~|\.\.?)?/[a-z_.][\w.-]*(?:/[\w.{}-]*\w)*(?<!\.)|[a-z]:\\[\w.\\-]*\w"
    rf"|[\w-]{{1,64}}(?:[./][\w-]+){{0,6}}\.(?P<ending>{'|'.join(_ENDINGS)})\b(?:/[\w/-]*)?"
    r"|[a-z]\w{0,64}_\w+|--[a-z][\w-]+|(?<= )-[a-z]{1,3}\b|@\w+|[cf](?:\+\+|#)"
    r"|(?:ab|[abo])[+-](?![\w+-])|0x[\da-f]+\b)"
)
# Case counts in a path, a file's name, an identifier or a flag, but not in these.
_CASELESS = re.compile(
    r"^(?:\S*@.*|(?:\w+://|www\.)[^/?#]*|[\w.-]+\.(?:com|org|net|io|gov|edu|uk|de|co|dev|app|ai)\b"
    r"|[\w.-]+\.[a-z]+(?=/)|0x.*|\w+[+#-]+$)",
    re.IGNORECASE,
)
_DIGITS = re.compile(
    rf"(?<![\w.,$€£-])(?!(?<=\d[ '])0\d\d\b)(?:(?P<offset>{UTC_OFFSET})"
    # Digits that may be grouped in any way: telephone, card and account numbers.
    r"|(?:(?P<number>\+\d[\d ().-]{7,18}\d|(?:1[ .-])?\d{3}\.\d{3}\.\d{4}"
    r"|(?:1[ -])?(?:\(\d{2,5}\) ?|\d{3,4}[ -])\d{3,4}[ -]\d{4}(?:[ -]\d{4})?|\(\d{3,5}\) ?\d{6,8}"
    r"|(?=(?:[ -]?\d){9})0\d{1,4}(?:[ -]\d{2,8}){1,4}|0\d{2,4}(?: \d{3,6}){1,3}"
    r"|0\d{2,}|\d{13,}|(?<=#)\d{3,})"
    r"|(?P<grouped>97[89](?:-\d+){4}|\d{2,5}(?:-\d{2,6}){2,}|\d{3}-(?!\d\d00)\d{4}))"
    r"(?![\w]|[.,:]\d)"
    r"|(?!\d{1,3}\.\d{3}\.\d{3}(?![\d.]\d))(?:v(?:er|ersion)?\.? ?)?"
    r"(?P<version>\d+(?:\.(?:\d+|x\b)){2,}(?:-[a-z]+\d*)?|\d+\.x\b"
    r"|(?:(?<=[v.])|(?<=version ))\d+(?:\.\d+)?\b|(?<=v )\d+\.\d+))"
)
# With a last sign, as in HER2+ and HER2-.
_MIXED = re.compile(
    r"(?<![\w.,$€£])#?[a-z\d]+(?:(?:-|(?<=\d)\.(?=\d))[a-z\d]+)*(?:[+-]+(?![\w(+-]))?"
)
_DECIMAL = re.compile(r"(?<![\w.,$€£-])\d+\.\d+(?![\w]|[.,]\d)")
# The M8 of "M8x40", whose other figures are lengths however it is spaced.
_THREAD = re.compile(r"(?<![\w-])m\d\d?(?:\.\d)?(?=(?:x\d+(?:\.\d+)?)+(?:[cm]m)?\b(?!-\w))")
_BEFORE_VERSION = re.compile(
    r"(?:\b(?:(?:up|down)grad[a-z]+|roll[a-z]* back) (?:(?:\S+ ){0,3}(?:to|from) )?"
    r"|\b(?:fixed|patched|released|introduced|deprecated|removed) in "
    r"|\binstall[a-z]* (?:[a-z]+ )?|[a-z]{3} ?(?:==|~=) ?|[a-z]{3}[<>!]=)\Z"
)
_AFTER_VERSION = re.compile(r" (?:release|version|branch|beta|lts|(?:is|was) released)\b")
_ROMAN_HINT = re.compile(" [IVX]")
_ROMAN = re.compile(r"(?<=[^\W\d_] )(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?![\w'.-]\w|\w)")
_ROMAN_ONES = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
# Words after which a number is a label rather than an amount. After these, X is ten.
_NUMBERED = frozenset(
    "section article chapter table part phase stage type grade class volume title act war".split()
)
_LABELS = _NUMBERED | frozenset(
    """version release clause rule paragraph figure schedule seat gate row room flat apartment
    platform terminal unit suite bus route form model size python java node ios android macos ubuntu
    php ruby firmware build""".split()
)
_WORD_AND_NUMBER = re.compile(r"(?:[a-z]{3,}-)+\d+s?(?:-[a-z]+)*|[\d.]+(?:-[\d.]+)?(?:-[a-z]{2,})+")


@dataclass(frozen=True, kw_only=True)
class Code(Value):
    # Whether it is surely a version, and so equals a bare number only digit for digit.
    is_version: bool = False

    def _compare_like(self, other: Value) -> Agreement:
        if _same_code(self.canonical, other.canonical):
            return Agreement.EQUAL
        # http://example.com may well be example.com, and iPhone15 iphone15.
        mine, theirs = (re.sub(r"^http://(?:www\.)?", "", c.canonical) for c in (self, other))
        alike = mine == theirs or (mine.isalnum() and mine.lower() == theirs.lower())
        return Agreement.COMPATIBLE if alike else Agreement.DIFFERENT

    def _compare_unlike(self, other: Value) -> Agreement:
        if not (isinstance(other, Quantity) and other.is_bare_number):
            return Agreement.INCOMPARABLE
        digits = _without_last_zeros(other.written)
        if _same_code(self.canonical, digits) or self.written == digits.replace(",", ""):
            # A V8 isn't an 8.
            prefixed = self.written[0].isalpha() and "." not in self.written
            return Agreement.COMPATIBLE if prefixed else Agreement.EQUAL
        if self.is_version and _DECIMAL.fullmatch(other.written):
            return Agreement.DIFFERENT
        if self.figure is None and self.canonical.lstrip("+")[:1].isdigit():
            return Agreement.DIFFERENT
        return Agreement.INCOMPARABLE


def _same_code(a: str, b: str) -> bool:
    # A1-23 may be typed as A123, but it isn't A12-3.
    if a in (b, _run_together(b)) or _run_together(a) == b:
        return True
    international, other = sorted((a, b))  # "+" comes before any digit.
    if not re.fullmatch(r"\+\d+ \+?\d+", f"{international} {other}"):
        return False
    import phonenumbers

    try:
        number = phonenumbers.parse(international)
        region = phonenumbers.region_code_for_country_code(number.country_code or 0)
        return phonenumbers.is_possible_number(number) and number == phonenumbers.parse(
            other, region
        )
    except phonenumbers.NumberParseException:
        return False


def find_literals(scan: Scan) -> Iterator[Code]:
    """Addresses, paths and identifiers, whose parts mustn't be read as numbers or dates."""
    if _LITERAL_HINT.search(scan.lower):
        for match in _LITERAL.finditer(scan.lower):
            written = scan.text[match.start() : match.end()]
            # "It broke.Go on" lacks a space; it isn't a file.
            if not (match["ending"] and scan.text[match.start("ending") : match.end()].istitle()):
                exact = _CASELESS.sub(lambda part: part.group().lower(), written)
                yield _code(match, re.sub(r"^(?:https://)?(?:www\.)?|/$", "", exact))


def find_serials(scan: Scan) -> Iterator[Code]:
    """Versions, offsets from UTC, and telephone and account numbers."""
    if scan.has_digits:
        for match in _DIGITS.finditer(scan.lower):
            if match["version"]:
                yield _version(match, match["version"], sure=True)
            elif match["offset"]:
                yield _code(match, f"UTC{min(minutes_apart('utc', match['offset'])) / 60:+g}")
            else:
                # The 1 of 1-800-555-0199 is its country's code.
                number = re.sub(r"^1\D|[^\d+]", lambda m: "+1" * (len(m[0]) > 1), match.group())
                yield _code(match, match["grouped"] or number)


def find_labels(scan: Scan) -> Iterator[Value]:
    """Mixed letters and digits, numbered parts ("Python 3.10") and Roman numerals."""
    for match in _ROMAN.finditer(scan.text) if _ROMAN_HINT.search(scan.text) else ():
        before = scan.word_before(match.start())
        certain = match.group() not in ("I", "V", "X", "IV", "XX", "XXX")
        pronoun = match.group() == "I" and scan.counts_something(match.end())
        labels = _LABELS if len(match.group()) > 1 else _NUMBERED
        numbered = before.lower() in labels or (before.istitle() and certain)
        if numbered and match.group() and not pronoun:
            amount = 10.0 * len(match[1]) + _ROMAN_ONES.index(match[2])
            yield Quantity(
                start=match.start(),
                end=match.end(),
                kind="quantity",
                canonical=plain(amount),
                figure=amount,
                measures=((amount, NO_UNIT),),
            )
    if not scan.has_digits:
        return
    for match in _THREAD.finditer(scan.lower):
        yield _code(match, match.group())
    for match in _MIXED.finditer(scan.lower):
        if _is_mixed_code(scan, match):
            # Part numbers are typed in either case, but 5mT and aB3x mean theirs.
            written = scan.text[match.start() : match.end()]
            exact = written if re.search(r"[a-z]\d*[A-Z]", written) else match.group()
            yield _code(match, re.sub(r"#|(?<!\d)-(?=\w)|-(?=[^\W\d])", "", exact))
    for match in _DECIMAL.finditer(scan.lower):
        before = scan.word_before(match.start())
        named = not before.islower() and before and match.start() > len(before) + 1
        measured = (before != "in" and units_named(before)) or read_unit(scan, match.end())[0]
        sure = before.lower() in _LABELS or _only_a_version_fits(scan, match, before)
        if (sure or named) and not measured:
            yield _version(match, match.group(), sure=sure)


def _only_a_version_fits(scan: Scan, match: re.Match[str], before: str) -> bool:
    """Asked only where the two readings differ, so that other decimals stay amounts."""
    if not TELLING_ZERO.fullmatch(match.group()):
        return False
    start, end = match.span()
    if scan.follows(_BEFORE_VERSION, start) or _AFTER_VERSION.match(scan.lower, end):
        return True
    # "numpy 1.20". Shorter words are often abbreviations of a measure: "avg 2.50".
    word = before.lower()
    if len(word) < 5 or word == "approx" or not scan.text.endswith(f"{before} ", 0, start):
        return False
    return word not in grammar() and not lexeme(word).senses


def _is_mixed_code(scan: Scan, match: re.Match[str]) -> bool:
    token = match.group().strip("#+-")
    if token.replace("-", "").isalpha() or not re.search("[a-z]", token):
        return False
    written = scan.text[match.start() : match.end()].strip("#+-")
    if _WORD_AND_NUMBER.fullmatch(written[0].lower() + written[1:]):
        return False  # "under-18", "3-bedroom"
    if re.fullmatch(r"\d+[a-z]", token) and scan.word_before(match.start()).lower() in _LABELS:
        return True  # "seat 12A" isn't twelve amperes
    rest = Scan(written)
    for quantity in find_quantities(rest):
        rest.take(quantity.start, quantity.end)
    return not re.fullmatch(r"x?\0[\0x-]*(?:-[a-z]{2,})*|\0+(?:[a-z]{4,}|pk|pcs?)", rest.lower)


def _version(match: re.Match[str], digits: str, *, sure: bool) -> Code:
    figure = float(digits) if re.fullmatch(r"\d+(\.\d+)?", digits) else None
    return replace(_code(match, _without_last_zeros(digits), figure), is_version=sure)


def _without_last_zeros(version: str) -> str:
    """2.0 is version 2, but the address 10.0.0.0 isn't 10."""
    return version if version.count(".") > 2 else re.sub(r"(?:\.0)+$", "", version)


def _run_together(code: str) -> str:
    """A part number without its hyphens. Those of a file's name or an address count."""
    joined = code.replace("-", "")
    return joined if joined.isalnum() and code == code.strip("-") else code


def _code(match: re.Match[str], canonical: str, figure: float | None = None) -> Code:
    return Code(
        start=match.start(),
        end=match.end(),
        kind="name",
        canonical=canonical or match.group(),
        figure=figure,
    )
