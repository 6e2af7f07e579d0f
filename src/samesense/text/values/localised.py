"""Reading values in any language, by its `Vocabulary`, into the types that English ones have."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

from samesense.lexicon.word_lists import grammar
from samesense.text.scripts import UNSPACED, is_inside_word
from samesense.text.values.codes import Code, find_literals
from samesense.text.values.locales import Vocabulary, vocabulary
from samesense.text.values.moments import Fields, Moment, fields
from samesense.text.values.numbers import plain
from samesense.text.values.quantities import Quantity
from samesense.text.values.scan import Scan
from samesense.text.values.units import NO_UNIT, Unit, units_named
from samesense.text.values.value import Agreement, Value

_Meaning = TypeVar("_Meaning")

_NUMERIC_DATE = re.compile(
    r"(?<![\d./-])(?:(?P<iso>\d{4})(?P<s>[./-])(\d\d?)(?P=s)(\d\d?)"
    r"|(\d\d?)(?P<t>[./-])(\d\d?)(?P=t)(\d{4}|(?<=\d\d.\d\d.)\d\d))(?![./-]?\d)"
)
_CODE = re.compile(
    r"(?<![^\W_])(?P<letters>[a-z]+)-?\d[a-z\d]*(?:[.-]\d[a-z\d]*)*(?![^\W_])"
    r"|(?<![\d.,])(?!\d+(?:\.\d{3})+(?!\.?\d))(?P<version>\d+(?:\.\d+){2,})"
    r"|(?<![\d.,:])(?<!\d[ '])(?P<digits>\+\d[\d ()-]{7,18}\d|0\d{1,4}(?:[ -]\d{2,8}){2,4}"
    r"|0\d{2,}(?:[ -]\d{3,8})?|\d{2,5}(?:-\d{2,6}){2,}|\d{13,})(?![.,:]?\d)"
)
_NUMERAL = re.compile(r"\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:([^\d])\d{2,3})*(?<!\D\d\d)")
_FRACTION = re.compile(r"(\d\d?)/([1-9]\d?)(?![\d/])")
_MINUTES = re.compile(r"[:h]([0-5]\d)(?!\d)(?::([0-5]\d))?")
_SIGN = re.compile(r"(?<![a-z\d\0).%-])-\Z")
_SIGN_OF_UNIT = re.compile(r"°? ?[a-zµμΩ]+[²³]?(?:/[a-z]+)?|[^\w\s\0'\"]")
_STOP_AFTER_SCALE = re.compile(r"(?<=\d [A-Z][a-z]{2})\. ")  # "1,5 Mio. €"
_CURRENCY_BEFORE = re.compile(r"((?<![a-z])[a-z]{0,2}[$£¥₠-₿￥]|(?<![a-z])[a-z]{3}) ?\Z")
# Between the parts of a date: an ordinal's ending, a stop or a comma, and a word such as "de".
_DATE_GAP = re.compile(r"[^\W\d]{0,2}[.,]? ?(?:[^\W\d]{2,3} )?")
_DATE_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_FEW_LANGUAGES, _MOST_LANGUAGES = 3, 8
_LONGEST_ENTRY = 32
# A name of this many letters may have this many more, for its case: "Tagen", "Jahren".
_INFLECTED, _ENDING = 4, 2
_YEARS = range(1000, 2200)
_AGAINST_A_NUMBER = ("hour", "day", "year")


class _Entry(NamedTuple, Generic[_Meaning]):
    start: int
    end: int
    meaning: _Meaning


@dataclass(frozen=True)
class _Number:
    start: int
    end: int
    #: Two if the language doesn't settle whether 1.000 is one or a thousand.
    amounts: tuple[float, ...]
    is_spelled: bool = False

    def whole(self, allowed: range) -> int | None:
        amount = self.amounts[0]
        return int(amount) if len(self.amounts) == 1 and amount in allowed else None


def find_localised_values(text: str, languages: tuple[str, ...]) -> list[Value]:
    """A normalised text's values, in order, none overlapping. Its likeliest language is first."""
    words = vocabulary(languages[:_MOST_LANGUAGES])
    if len(languages) > _FEW_LANGUAGES:
        # Nearly any short word is a number in some language.
        words = replace(words, numerals=vocabulary(languages[:_FEW_LANGUAGES]).numerals)
    if len(languages) > _MOST_LANGUAGES:
        words = replace(words, decimal_marks=frozenset(".,"), day_places=frozenset([0, 1]))
    found = sorted(_Reader(text, words).values(), key=lambda value: value.start)
    values: list[Value] = []
    for value in found:
        if values and (joined := _compound(text, values[-1], value)):
            values.pop()
            value = joined
        values.append(replace(value, written=text[value.start : value.end]))
    return values


def agreement(x: Value, y: Value) -> Agreement:
    """As `Value.compare`, but allowing for the words around a value that couldn't be read."""
    if x.written == y.written and AMBIGUOUS_MARK in x.canonical + y.canonical:
        return Agreement.EQUAL  # Two texts are taken to keep one convention.
    if isinstance(x, Quantity) != isinstance(y, Quantity):
        amount, moment = (x, y) if isinstance(x, Quantity) else (y, x)
        if isinstance(amount, Quantity) and isinstance(moment, Moment):
            return _against_moment(amount, moment.readings[0])
    found = x.compare(y)
    # Which dollar it is, the rest of the two texts may show.
    is_unit = isinstance(x, Quantity) and AMBIGUOUS_MARK not in x.canonical + y.canonical
    return Agreement.COMPATIBLE if found == Agreement.AMBIGUOUS and is_unit else found


#: Parts the readings in the canonical spelling of a value that has two.
AMBIGUOUS_MARK = " | "


def _against_moment(amount: Quantity, stated: Fields) -> Agreement:
    """The 3 of "a las 3" may be 15:00, and "9 heures" is a time as well as a duration."""
    figure, symbol = amount.measures[0][0], amount.measures[0][1].symbol
    names = [name for name in _AGAINST_A_NUMBER if name in stated and name.startswith(symbol)]
    if not names:
        return Agreement.INCOMPARABLE
    exact = stated.get("minute", {0}) == {0}
    fits = any(
        figure in stated[name] or (name == "hour" and figure + 12 in stated[name]) for name in names
    )
    return Agreement.COMPATIBLE if fits and exact else Agreement.DIFFERENT


def _compound(text: str, first: Value, second: Value) -> Quantity | None:
    """Two measures side by side, the larger first, as in "2 h 30 min"."""
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        return None
    ((amount, unit), *others), ((more, small), *further) = first.measures, second.measures
    is_part = unit.dimension == small.dimension == "duration" and more * small.size < unit.size
    if others or further or not is_part or text[first.end : second.start].strip():
        return None
    total = amount * unit.size / small.size + more
    canonical = f"{plain(total)} {small.symbol}"
    return replace(second, start=first.start, measures=((total, small),), canonical=canonical)


class _Reader:
    def __init__(self, text: str, words: Vocabulary) -> None:
        self._text, self._words = text, words
        self._scan = Scan("".join(map(_in_ascii, text)))
        # Lowering a whole text could change its length.
        self._scan.lower = "".join(each.lower()[0] for each in self._scan.text)

    def values(self) -> Iterator[Value]:
        """The most particular forms go first, and each hides what it read from the others."""
        for reader in (self._numeric_dates, self._codes, self._weekdays, self._dates):
            yield from (each for each in list(reader()) if self._scan.take(each.start, each.end))
        position = 0
        while position < len(self._text):
            number = self._number_at(position)
            value = number and (self._time_of_day(number) or self._quantity(number))
            if value and self._scan.take(value.start, value.end):
                yield value
            position = value.end if value else position + 1

    def _entry_at(
        self, table: Mapping[str, _Meaning], start: int, *, whole: bool = True, ending: int = 0
    ) -> _Entry[_Meaning] | None:
        """The longest. It is `whole` if it must end where a word does, within `ending` letters."""
        lower = self._scan.lower
        for end in range(min(start + _LONGEST_ENTRY, len(lower)), start, -1):
            if (spelling := lower[start:end]) in table:
                for last in range(end, end + 1 + ending * (len(spelling) >= _INFLECTED)):
                    if not (whole and is_inside_word(lower, last)):
                        return _Entry(start, last, table[spelling])
        return None

    def _entry_after(
        self, table: Mapping[str, _Meaning], position: int, ending: int = 0
    ) -> _Entry[_Meaning] | None:
        start = position + self._scan.lower.startswith((" ", "-"), position)
        return self._entry_at(table, start, ending=ending)

    def _entries(
        self, table: Mapping[str, _Meaning], ending: int = 0
    ) -> Iterator[_Entry[_Meaning]]:
        lower, position = self._scan.lower, 0
        if not any(spelling in lower for spelling in table):
            return
        while position < len(lower):
            entry = (
                None
                if is_inside_word(lower, position)
                else self._entry_at(table, position, ending=ending)
            )
            position = entry.end if entry else position + 1
            if entry:
                yield entry

    def _codes(self) -> Iterator[Value]:
        # The patterns look for the ends of words, which a script without spaces would hide.
        spaced = Scan(UNSPACED.sub(" ", self._scan.text))
        yield from (each for each in find_literals(spaced) if each.end - each.start > 1)
        for found in _CODE.finditer(spaced.lower):
            letters = spaced.text[found.start() : found.end("letters")] if found["letters"] else ""
            if not (len(letters) == 3 and _money(letters)):
                canonical = re.sub(r"[ ()-]", "", found[0])
                yield Code(start=found.start(), end=found.end(), kind="name", canonical=canonical)

    def _numeric_dates(self) -> Iterator[Moment]:
        for found in _NUMERIC_DATE.finditer(self._scan.lower):
            parts = [int(each) for each in found.groups() if each and each.isdigit()]
            year = parts.pop(0 if found["iso"] else -1)
            possible = [p for p in (0, 1) if 0 < parts[p] <= 31 and 0 < parts[1 - p] <= 12]
            usual = {1} if found["iso"] else self._words.day_places
            places = [place for place in possible if place in usual] or possible
            days = dict.fromkeys((parts[place], parts[1 - place]) for place in places)
            year += 2000 * (year < 100)
            if days:
                yield _moment(*found.span(), *(fields(year=year, month=m, day=d) for d, m in days))

    def _weekdays(self) -> Iterator[Moment]:
        """With an ending it may be a plural, or another word: "montags", "Montage"."""
        for start, end, day in self._entries(self._words.weekdays, _ENDING):
            has_ending = self._scan.lower[start:end] not in self._words.weekdays
            yield replace(_moment(start, end, fields(weekday=day)), soft=has_ending)

    def _dates(self) -> Iterator[Moment]:
        """A month's name, with the day and the year that stand beside it in any order."""
        months = list(self._entries({**self._words.short_months, **self._words.months}))
        for start, end, month in months:
            stated, is_full = {"month": month}, self._scan.lower[start:end] in self._words.months
            for name, allowed in (("day", range(1, 32)), ("year", _YEARS)):
                for number in (self._number_before(start), self._number_after(end)):
                    # "Un" and "ein" are more often articles.
                    is_figure = number and not (number.is_spelled and number.amounts == (1,))
                    if number and is_figure and (figure := number.whole(allowed)):
                        stated[name] = figure
                        start, end = min(start, number.start), max(end, self._past_mark(number))
                        break
            if len(stated) > 1 or (is_full and self._text[start:end] not in grammar()):
                # "May" and "mars" are other words too.
                yield replace(_moment(start, end, fields(**stated)), soft=len(stated) == 1)

    def _number_before(self, position: int) -> _Number | None:
        for start in range(max(position - _LONGEST_ENTRY, 0), position):
            number = self._number_at(start)
            if number and _DATE_GAP.fullmatch(self._scan.lower, number.end, position):
                return number
        return None

    def _number_after(self, position: int) -> _Number | None:
        gap = _DATE_GAP.match(self._scan.lower, position)
        starts = range(position, gap.end() + 1 if gap else position)
        number = next(filter(None, map(self._number_at, starts)), None)
        if number is None or _MINUTES.match(self._scan.lower, number.end):
            return None
        units = self._unit_after(number.end)
        counts = units and self._past_mark(number) != units.end
        return None if counts or self._entry_after(self._words.hour_marks, number.end) else number

    def _past_mark(self, number: _Number) -> int:
        """The end of a date's number, with the 日 of "5日" or the "th" of "5th"."""
        units = self._entry_at(self._words.units, number.end)
        if units and units.meaning[0].symbol in ("day", "year"):
            return units.end
        ending = _DATE_ENDING.match(self._scan.lower, number.end)
        return ending.end() if ending else number.end

    def _number_at(self, start: int) -> _Number | None:
        """Digits or number words, with any scales: "1,5 Millionen", "3万5千", "zweihundertzehn"."""
        lower = self._scan.lower
        follows_digit = start > 0 and lower[start - 1].isdecimal()
        if follows_digit or (is_inside_word(lower, start) and not lower[start].isdecimal()):
            return None
        if fraction := _FRACTION.match(lower, start):
            return _Number(start, fraction.end(), (int(fraction[1]) / int(fraction[2]),))
        found, is_spelled = None, not lower[start : start + 1].isdecimal()
        done, pending, largest, room, position = [0.0], [0.0], 0, float("inf"), start
        while True:
            scale = self._entry_at(self._words.scales, position, whole=False)
            part = self._part_at(position)
            if part and 0 <= part.meaning[-1] < room and not (scale and scale.end > part.end):
                pending = [a + b for a in pending for b in part.meaning]
                # After "zweihundert", anything less may follow.
                is_hundreds = part.meaning[0] >= 100 and lower[position].isalpha()
                end, room = part.end, 100 * is_hundreds
            elif scale and (scale.meaning > largest or any(pending)):
                end, room = scale.end, scale.meaning
                if scale.meaning == 100:
                    pending = [(each or 1) * 100 for each in pending]
                elif scale.meaning > largest:
                    done = [(a + b or 1) * room for a in done for b in pending]
                    pending, largest = [0.0], scale.meaning
                else:
                    done, pending = [a + b * room for a in done for b in pending], [0.0]
            else:
                return found
            if lower[end - 1].isdecimal() or not is_inside_word(lower, end):
                amounts = sorted({round(a + b, 9) for a in done for b in pending})
                found = _Number(start, end, tuple(amounts), is_spelled)
            position = end + (lower.startswith(" ", end) and not lower[end + 1 : end + 2].isdigit())
            if len(done) * len(pending) > 2:
                return found

    def _part_at(self, position: int) -> _Entry[tuple[float, ...]] | None:
        lower = self._scan.lower
        if digits := _NUMERAL.match(lower, position):
            written = digits[0]
            # A list or a version, such as 1,2,3, is read a number at a time.
            if not (amounts := self._amounts(written)):
                written = re.split(r"\D", written)[0]
            return _Entry(position, position + len(written), amounts or (float(written),))
        if position < len(lower) and unicodedata.name(lower[position], "").startswith("VULGAR"):
            return _Entry(position, position + 1, (unicodedata.numeric(lower[position]),))
        word = self._entry_at(self._words.numerals, position, whole=False)
        return _Entry(position, word.end, (float(word.meaning),)) if word else None

    def _amounts(self, numeral: str) -> tuple[float, ...]:
        """Its form may leave one reading, as with 1.000,5. Otherwise the language decides."""
        readings = {}
        for mark in ".,":
            whole, _, fraction = numeral.partition(mark)
            if _GROUPED.fullmatch(whole) and (not fraction or fraction.isdecimal()):
                readings[mark] = float(f"{re.sub(r'[^0-9]', '', whole)}.{fraction}")
        usual = [amount for mark, amount in readings.items() if mark in self._words.decimal_marks]
        return tuple(sorted({*(usual or readings.values())}))

    def _time_of_day(self, number: _Number) -> Moment | None:
        if (hour := number.whole(range(25))) is None:
            return None
        words, start, end, minute, second = self._words, number.start, number.end, 0, None
        if clock := _MINUTES.match(self._scan.lower, end):
            minute, second, end = int(clock[1]), clock[2], clock.end()
        mark = self._entry_after(words.hour_marks, end)
        units = self._unit_after(end)
        if mark and not (units and units.end > mark.end):
            end = mark.end
        elif units and clock and units.meaning[0].symbol == "h":
            end = units.end
        elif units and units.meaning[0].symbol != "h":
            return _moment(start, end, _clock(hour, minute, second, None)) if clock else None
        is_marked = end > number.end
        before = next((e for e in self._entries(words.periods) if 0 <= start - e.end <= 1), None)
        if not clock and (more := self._minutes_after(end, is_marked or bool(before))):
            minute, end = more
        # "3 heures du matin"
        hours_end = max(end, units.end) if units and not is_marked else end
        after = self._entry_after(words.periods, hours_end)
        if before and (is_marked or not units):
            start, period = before.start, before.meaning
        elif after and not self._is_preposition(after):
            end, period = after.end, after.meaning
        elif is_marked:
            period = None
        else:
            return None
        return _moment(start, end, _clock(hour, minute, second, period))

    def _is_preposition(self, period: _Entry[tuple[int, ...]]) -> bool:
        """Whether it is the "am" of "10 Uhr am Montag": a bare one needs the text to be English."""
        is_bare = self._scan.lower[period.start : period.end] == "am"
        return is_bare and "monday" not in self._words.weekdays

    def _minutes_after(self, position: int, is_time: bool) -> tuple[int, int] | None:
        """The 30 of "3時30分", and its end. The hour's mark may be one that CLDR lacks."""
        position += bool(UNSPACED.match(self._text, position) and not self._number_at(position))
        number = self._number_at(position) if is_time else None
        if number is None or (minute := number.whole(range(60))) is None or number.is_spelled:
            return None
        return minute, number.end + bool(UNSPACED.match(self._text, number.end))

    def _unit_after(self, position: int) -> _Entry[tuple[Unit, ...]] | None:
        position += bool(_STOP_AFTER_SCALE.match(self._text, position))
        named = self._entry_after(self._words.units, position, _ENDING)
        start = position + self._scan.lower.startswith(" ", position)
        sign = _SIGN_OF_UNIT.match(self._scan.lower, start)
        if sign and not is_inside_word(self._scan.lower, sign.end()):
            written = self._scan.text[start : sign.end()]
            units = _international(written)
            if units and (named is None or named.end <= sign.end()):
                return _Entry(start, sign.end(), units)
        return named

    def _quantity(self, number: _Number) -> Quantity:
        start, end, amounts = number.start, number.end, number.amounts
        before = _CURRENCY_BEFORE.search(self._scan.lower, max(start - 5, 0), start)
        named: tuple[Unit, ...] = (NO_UNIT,)
        if before and (money := _money(self._scan.text[slice(*before.span(1))])):
            start, named = before.start(), money
        elif after := self._unit_after(end):
            end, named = after.end, after.meaning
        if not number.is_spelled and self._scan.follows(_SIGN, start):
            start, amounts = start - 1, tuple(-amount for amount in amounts)
        spellings = (f"{plain(amount)} {named[0].symbol}".strip() for amount in amounts)
        return Quantity(
            start=start,
            end=end,
            kind="quantity",
            canonical=AMBIGUOUS_MARK.join(spellings),
            figure=amounts[0],
            soft=number.is_spelled,
            measures=tuple((amount, unit) for amount in amounts for unit in named),
            wording=self._scan.text[number.start : number.end] if len(amounts) > 1 else "",
        )


def _in_ascii(character: str) -> str:
    """For a digit or a number's mark in another script."""
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return {"٫": ".", "٬": "'", "٪": "%", "￥": "¥", "￡": "£"}.get(character, character)


def _money(spelling: str) -> tuple[Unit, ...]:
    is_sign = spelling.isupper() or not spelling.isalpha()
    return tuple(unit for unit in units_named(spelling) if is_sign and unit.measure == "money")


def _international(spelling: str) -> tuple[Unit, ...]:
    """Signs, currencies' codes and metric symbols, which no language has to itself."""
    units = units_named(spelling)
    is_symbol = any(
        unit.system == "metric" and unit.symbol.lower() == spelling.lower() for unit in units
    )
    return units if is_symbol or not spelling[0].isalpha() else ()


def _clock(hour: int, minute: int, second: str | None, added: tuple[int, ...] | None) -> Fields:
    """With no part of the day, 3:00 may be 15:00."""
    either = (0, 12) if added is None else added
    hours = {hour % 12 + each for each in either} if 0 < hour <= 12 else {hour % 24}
    return fields(hour=frozenset(hours), minute=minute, second=int(second) if second else None)


def _moment(start: int, end: int, *readings: Fields) -> Moment:
    spellings = (
        " ".join(f"{name} {sorted(map(str, held))}" for name, held in sorted(reading.items()))
        for reading in readings
    )
    canonical = AMBIGUOUS_MARK.join(spellings)
    return Moment(start=start, end=end, kind="time", canonical=canonical, readings=readings)
