"""Strings that must match exactly: order numbers, versions, addresses, file names, flags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.word_lists import grammar
from samesense.text.values.numbers import plain
from samesense.text.values.quantities import Quantity, find_quantities
from samesense.text.values.scan import Scan
from samesense.text.values.units import NO_UNIT, read_unit, units_named
from samesense.text.values.value import Agreement, Value

_ENDINGS = """com org net io gov edu uk de co dev app ai txt csv tsv json xml yaml yml toml ini cfg
    conf log md pdf doc docx xls xlsx ppt pptx zip gz tar png jpg jpeg gif svg html css js ts py rb
    go rs java cpp sh exe dll sql env lock""".split()
_LITERAL_HINT = re.compile(r"[@/\\_+#]|\w\.\w|(?<!\S)-|-(?!\w)|0x")
_LITERAL = re.compile(
    r"(?<![\w.+/-])(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?:[a-z]{2,8}://|www\.)\S*[\w/]"
    r"|(?:~|\.\.?)?/[a-z_.][\w.-]*(?:/[\w.{}-]*\w)*(?<!\.)|[a-z]:\\[\w.\\-]*\w"
    rf"|[\w-]{{1,64}}(?:[./][\w-]+){{0,6}}\.(?P<ending>{'|'.join(_ENDINGS)})\b(?:/[\w/-]*)?"
    r"|[a-z]\w{0,64}_\w+|--[a-z][\w-]+|(?<= )-[a-z]{1,3}\b|@\w+|[cf](?:\+\+|#)"
    r"|(?:ab|[abo])[+-](?![\w+-])|0x[\da-f]+\b)"
)
_DIGITS = re.compile(
    r"(?<![\w.,$€£-])(?:v(?:er)?\.? ?)?(?P<version>\d+(?:\.(?:\d+|x\b)){2,}(?:-[a-z]+\d*)?"
    r"|(?<=[v.])\d+(?:\.\d+)?\b|(?<=v )\d+\.\d+|\d+\.x\b)"
    r"|(?<![\w.,$€£-])(?P<number>\+\d[\d ()-]{7,18}\d|\(\d{3,5}\) ?\d{3,4}[ -]?\d{3,4}"
    r"|\d{2,5}(?:-\d{2,6}){2,}|\d{3}-(?!\d\d00)\d{4}|0\d{2,4}(?: \d{3,6}){1,3}"
    r"|\d{3,4} \d{3,4} \d{4}(?: \d{4})?|(?<!\d )0\d\d|0\d{3,}|\d{13,}|(?<=#)\d{3,})"
    r"(?![\w]|[.,:]\d)"
)
_MIXED = re.compile(r"(?<![\w.,$€£])#?[a-z\d]+(?:(?:-|(?<=\d)\.(?=\d))[a-z\d]+)*")
_DECIMAL = re.compile(r"(?<![\w.,$€£-])\d+\.\d+(?![\w]|[.,]\d)")
# The M8 of "M8x40", whose other figures are lengths however it is spaced.
_THREAD = re.compile(r"(?<![\w-])m\d\d?(?:\.\d)?(?=(?:x\d+(?:\.\d+)?)+(?:[cm]m)?\b(?!-\w))")
# As an amount, 1.10 is 1.1. As a version it is nine releases later.
_TELLING_ZERO = re.compile(r"\d+\.\d*[1-9]0+")
_BEFORE_VERSION = re.compile(
    r"(?:\b(?:(?:up|down)grad[a-z]+|roll[a-z]* back) (?:(?:\S+ ){0,3}(?:to|from) )?"
    r"|\b(?:fixed|patched|released|introduced|deprecated|removed) in "
    r"|\binstall[a-z]* (?:[a-z]+ )?|[a-z]{3} ?(?:==|~=) ?|[a-z]{3}[<>!]=)\Z"
)
_AFTER_VERSION = re.compile(r" (?:release|version|branch|beta|lts|(?:is|was) released)\b")
# A float holds this many digits exactly.
_EXACT_DIGITS = 15
_ROMAN = re.compile(r"(?<=[^\W\d_] )(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?![\w'.-]\w|\w)")
_ROMAN_ONES = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
# Words after which a number is a label rather than an amount.
_LABELS = frozenset(
    """version release section clause article rule paragraph chapter figure table part phase stage
    type grade class volume title schedule act seat gate row room flat apartment platform terminal
    unit suite bus route form model size war python java node ios android macos ubuntu php ruby
    firmware build""".split()
)
_WORD_AND_NUMBER = re.compile(r"(?:[a-z]{3,}-)+\d+s?(?:-[a-z]+)*|[\d.]+(?:-[\d.]+)?(?:-[a-z]{2,})+")


@dataclass(frozen=True, kw_only=True)
class Code(Value):
    # Whether it is surely a version, and so equals a bare number only digit for digit.
    is_version: bool = False

    def _compare_like(self, other: Value) -> Agreement:
        # A1-23 may be typed as A123, but it isn't A12-3.
        mine, theirs = self.canonical, other.canonical
        same = mine in (theirs, _run_together(theirs)) or _run_together(mine) == theirs
        return Agreement.EQUAL if same else Agreement.DIFFERENT

    def _compare_unlike(self, other: Value) -> Agreement:
        if not (isinstance(other, Quantity) and other.is_bare_number):
            return Agreement.INCOMPARABLE
        if self.is_version and _DECIMAL.fullmatch(other.written):
            same = _without_last_zeros(other.written) == self.canonical
            return Agreement.EQUAL if same else Agreement.DIFFERENT
        if self.figure is None and self.canonical[0].isdigit():
            return Agreement.DIFFERENT
        return Agreement.INCOMPARABLE


def find_literals(scan: Scan) -> Iterator[Code]:
    """Addresses, paths and identifiers, whose parts mustn't be read as numbers or dates."""
    if _LITERAL_HINT.search(scan.lower):
        for match in _LITERAL.finditer(scan.lower):
            written = scan.text[match.start() : match.end()]
            # "It broke.Go on" lacks a space; it isn't a file.
            if not (match["ending"] and scan.text[match.start("ending") : match.end()].istitle()):
                exact = written if written.startswith("-") else match.group()
                yield _code(match, re.sub(r"^(?:https?://)?(?:www\.)?|/$", "", exact))


def find_serials(scan: Scan) -> Iterator[Code]:
    """Versions, and telephone and account numbers."""
    if scan.has_digits:
        for match in _DIGITS.finditer(scan.lower):
            if match["version"]:
                yield _version(match, match["version"], sure=True)
            else:
                digits = re.sub(r"\D", "", match["number"])
                # A leading zero makes it a code, which no amount stands for: 007 isn't 7.
                is_amount = len(digits) <= _EXACT_DIGITS and not digits.startswith("0")
                yield _code(match, digits, float(digits) if is_amount else None)


def find_labels(scan: Scan) -> Iterator[Value]:
    """Mixed letters and digits, numbered parts ("Python 3.10") and Roman numerals."""
    for match in _ROMAN.finditer(scan.text):
        before = scan.word_before(match.start())
        certain = match.group() not in ("I", "V", "X", "IV", "XX", "XXX")
        pronoun = match.group() == "I" and scan.counts_something(match.end())
        numbered = before.lower() in _LABELS or (before.istitle() and certain)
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
            yield _code(match, re.sub(r"#|(?<!\d)-|-(?!\d)", "", match.group()))
    for match in _DECIMAL.finditer(scan.lower):
        before = scan.word_before(match.start())
        named = not before.islower() and before and match.start() > len(before) + 1
        measured = (before != "in" and units_named(before)) or read_unit(scan, match.end())[0]
        sure = before.lower() in _LABELS or _only_a_version_fits(scan, match, before)
        if (sure or named) and not measured:
            yield _version(match, match.group(), sure=sure)


def _only_a_version_fits(scan: Scan, match: re.Match[str], before: str) -> bool:
    """Asked only where the two readings differ, so that other decimals stay amounts."""
    if not _TELLING_ZERO.fullmatch(match.group()):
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
    token = match.group().lstrip("#")
    if token.replace("-", "").isalpha() or not re.search("[a-z]", token):
        return False
    written = scan.text[match.end() - len(token) : match.end()]
    if _WORD_AND_NUMBER.fullmatch(written[0].lower() + written[1:]):
        return False  # "under-18", "3-bedroom"
    if re.fullmatch(r"\d+[a-z]", token) and scan.word_before(match.start()).lower() in _LABELS:
        return True  # "seat 12A" isn't twelve amperes
    rest = Scan(written)
    for quantity in find_quantities(rest):
        rest.take(quantity.start, quantity.end)
    return not re.fullmatch(r"x?\0[\0x-]*(?:-[a-z]{2,})*|\0+(?:[a-z]{4,}|pk|pcs)", rest.lower)


def _version(match: re.Match[str], digits: str, *, sure: bool) -> Code:
    figure = float(digits) if re.fullmatch(r"\d+(\.\d+)?", digits) else None
    return replace(_code(match, _without_last_zeros(digits), figure), is_version=sure)


def _without_last_zeros(version: str) -> str:
    return re.sub(r"(?:\.0+)+$", "", version)


def _run_together(code: str) -> str:
    """A part number without its hyphens. Those of a file's name or an address count."""
    joined = code.replace("-", "")
    return joined if joined.isalnum() and not code.startswith("-") else code


def _code(match: re.Match[str], canonical: str, figure: float | None = None) -> Code:
    return Code(
        start=match.start(),
        end=match.end(),
        kind="name",
        canonical=canonical or match.group(),
        figure=figure,
    )
