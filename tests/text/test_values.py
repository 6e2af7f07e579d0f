import pytest

from samesense.text.terms import terms_of
from samesense.text.values import Agreement, find_values, unify

EQUAL = """
1,500 = fifteen hundred = one thousand five hundred = 1.5k = 1500
two hundred and five = 205
three hundred thousand = 300,000 = 300 000 = 3 lakh
half a million = 500k = 0.5 million
two and a half million = 2.5M = 2,500,000
two point five = 2½ = 2 1/2 = two and a half = 2.50
a dozen = 12 = twelve
half a dozen = six
the twenty-first floor = the 21st floor
three quarters = 75% = 3/4 = seventy-five per cent = three out of four
a third of them = 33% of them = one in three
minus five = -5 = negative 5
$1.5 million = 1,500,000 dollars = $1.5m = $ 1.5 million
£20 = twenty pounds = 20 quid = GBP 20
$0.50 = fifty cents
five dollars and fifty cents = $5.50
2 kg = 2000 g = two kilos = 2kg = 4.4 lb
1 lb = 16 oz = one pound
half a litre = 500 ml = 50cl = 0,5 l
5 miles = 8 km
5 ft 10 in = 5'10" = 70 inches = five foot ten
a 27-inch screen = a 27" screen
100°C = 212°F = 100 degrees Celsius
-20°C = twenty degrees Celsius below zero
1 GB = 1024 MB
1 TB = 1000 gigabytes
80 mph = eighty miles an hour
an hour and a half = 90 minutes = 1.5 hours = 1 hour 30 minutes = 1h30m
half an hour = 30 mins
a quarter of an hour = 15 minutes
three quarters of an hour = 45 minutes
1.200,50 € = €1,200.50
an hour ago = 60 minutes ago
a fortnight = two weeks = 14 days
a decade = ten years = 120 months
twice = two times = 2x
twice a day = every 12 hours = two times daily = 2x per day
annually = once a year = per annum = every twelve months
every other week = fortnightly = every two weeks
3 pm = 15:00 = 3:00 p.m. = three in the afternoon
half past nine = 9:30 = at nine thirty
09:30 = 9.30am
10:00 = 10 am
a quarter to six = 5:45
at ten to five = 4:50
noon = 12 pm = midday = 12:00
midnight = 12 am = 00:00
3 pm EST = 20:00 UTC
2024-03-15 = March 15, 2024 = 15 Mar 2024 = 15/03/2024 = 3/15/24 = the fifteenth of March 2024
3 June = June 3rd = June the third = Jun. 3
03/04/2024 = 3/4/24
on Wed = on Wednesday
on Wednesdays = every Wednesday
the day before yesterday = two days ago
tonight = this evening
last night = yesterday evening
next autumn = next fall
Q3 = the third quarter
the 1990s = the nineties = the '90s
in 1984 = in nineteen eighty-four
World War II = World War 2
ZXQ-4471 = zxq4471
v2.0 = version 2
(555) 123-4567 = 555-123-4567
https://www.example.com/ = example.com
agent 007 = 007
1234567890123 = 1,234,567,890,123
A1-23 = A123 = a1-23
upgrade to 1.10 = 1.10 = v1.10 = numpy 1.10
coffee 2.50 = between 2.50 = approx 2.50 = totals 2.50 = 2.5
1.10 m = 1.1 m = 110 cm
1 500 = 1,500 = 1'500 = 1500
1 000 000 = 1.000.000 = one million
1 500,50 € = €1,500.50
€1.500 = EUR 1.500 = 1.500 €
0,125 mg = 0.125 mg = 125 mcg
-$500 = $(500) = $-500
500 BRL = R$500 = BRL 500 = 500 Brazilian reals
C$500 = $500 CAD = 500 Canadian dollars
15 mg/kg = 15 mg per kg = 15 milligrams per kilogram
$5/kg = $5 a kilo
100 kg = 220 lb = 220.5 lb
6 ft = 183 cm
37°C = 98.6°F
1 tsp = 5 ml
two tons = 2 tons
1 gallon = 8 pints
128gb = 128 GB
5 years old = 5 years of age = 5 yo
UTC+2 = GMT+2 = UTC+02:00
3 pm UTC+2 = 13:00 UTC = 15:00 (GMT+2) = 3pm CEST = 13:00Z = 09:00:00-04:00
3 pm AEDT = 2 pm AEST = 3pm aedt
3 pm ET = noon PT = 3 pm Eastern Time = 15:00 America/New_York
+44 113 496 0123 = 0113 496 0123 = (0113) 496-0123 = +44 (0)113 496 0123 = 01134960123
+1 202 555 0147 = (202) 555-0147 = 202.555.0147 = 1-202-555-0147 = 2025550147
01 23 45 67 89 = +33 1 23 45 67 89
978-3-16-148410-0 = 9783161484100
50m x 48mm = 48 mm x 50 m = 48mm × 50m
10x20x30cm = 10 cm x 20 cm x 30 cm = 100 x 200 x 300 mm
Lena@Example.com = lena@example.com
"""
DIFFERENT = """
2 kg | 2 lb | 5 kg | 2 g | 1 kg | 2 litres
5 | -5 | 0.5 | 50 | five million | fifteen
1000001 | 1000002
$35 | €35 | £35 | 35 cents | 35 NOK | 35 BRL | 35 kg
2% | 2 percentage points | 20%
100°C | 100°F
5 mW | 5 MW
100 Mbps | 100 MB/s
hundreds | thousands | millions
5 days | 5 working days | 5 weeks
daily | hourly | twice a day | every other day
9 am | 9 pm | 9:30 am | noon | midnight
9:00 | 21:00
3 pm EST | 3 pm PST
3 June | 4 June | 3 July
03/04/2024 | 04/03/2024 | 5 May 2024
Monday | Tuesday | at weekends
last Friday | next Friday
every Friday | every other Friday
today | tomorrow | yesterday | last week | this week | next month
the 1980s | the 1990s | in 2005
Python 3.10 | Python 3.1 | Python 3.1.2
ZXQ-4471 | ZXQ-4417 | BRCA1 | lena@example.com | leon@example.com
seat 12A | seat 12C
use -r | use -R | use --force
007 | 7 | 0007
#0042 | 42
A1-23 | A12-3
log-2023-01.txt | log-202301.txt
0x1F | 0x1E | 0x01F
version 1.10 | 1.1
upgrade the server to 1.10 | upgrade the server to 1.1
fixed in 2.40 | fixed in 2.4
the 1.20 release | the 1.2 release
pandas==1.10 | pandas==1.1
numpy 1.20 | numpy 1.2 | Kubernetes 1.200
100 Mb | 100 MB | 100 Gb
10 mΩ | 10 MΩ | 10 Ω
5 mHz | 5 MHz
5 mM | 5 mm
15 mg | 15 mg/kg | 15 mg/ml
0,125 mg | 125 mg
$(500) | $500
500 VA | 500 W
100 kg | 224 lb | 222 lb
1 kg | 2 lb | 2.24 lb
1 mile | 2 km
3 miles | 5 km
4 weeks | 1 month
1 | 100%
UTC+2 | UTC-2 | UTC+2:30
3 pm AEDT | 3 pm AEST | 3 pm UTC+2 | 3 pm UTC-2
09:00:00+02:00 | 09:00:00-02:00 | 09:00:00Z | 09:00:00.5Z
every 100 days | every 101 days
3:1 | 1:3 | 6:2 | 3x1
1920x1080 | 1080x1920
10 cm x 20 cm | 20 cm x 10 cm
HER2+ | HER2- | HER2
+44 113 496 0123 | +33 113 496 0123 | 0113 496 0124
12-345-67 | 123-45-67
bit.ly/aBc | bit.ly/abc
max_size | MAX_SIZE
10.0.0.0 | 10.0.0
"""
# The first may mean the others, or may not.
AMBIGUOUS = """
03/04/2024 ? 3 April 2024 ? March 4, 2024 ? 2024-04-03
€1.500 ? €1.5
1.000 ? 1
1.10 ? 1.1
1,2 ? 1.2
07 ? 7
(4,200) ? 4,200
($500) ? $500
$5 ? USD 5 ? C$5
50 kr ? 50 NOK ? 50 SEK
5 mw ? 5 mW ? 5 MW
1 ton ? 1 tonne ? 907 kg
1 gallon ? 3.8 l ? 4.5 l
12 fl oz ? 355 ml ? 12 oz
1 GB ? 1 GiB
3 pm ET ? 20:00 UTC ? 19:00 UTC ? 3 pm EST ? 20:00 Europe/London
3 pm IST ? 09:30 UTC
12/25 ? 25/12
10/10 ? 1
0.12345678901234567 ? 0.12345678901234568
"""
# Nothing in the first is at odds with the others, but they don't say the same.
COMPATIBLE = """
in June ? 3 June
about 100 ? 98
hundreds ? 450
the 1990s ? in 1994
5 ? 5 kg ? $5 ? 5% ? 5th ? 5 pm ? 5 June ? V5
100 degrees ? 100°C
3 o'clock ? 3 pm ? 3 am
7:30 ? 7:30 am ? 7:30 pm
3 pm ? 3 pm EST
11 pm EST ? 04:00 UTC
24:00 ? 00:00
Monday ? last Monday ? next Monday ? Mondays
night ? evening ? overnight
last year ? the past year ? a year ago ? 365 days ago
tomorrow ? the next day
30 days ? 1 month
2 hours ? every 2 hours
daily ? nightly
monthly ? every 30 days
twin ? 2 ? pair ? double
5 years ? 5 years old
1/2 ? 2/4
example.com ? http://example.com
"""


def only_value(text):
    (value,) = find_values(text)
    return value


def pairs(table, separator):
    groups = [line.split(separator) for line in table.strip().split("\n")]
    return [(a, b) for group in groups for i, a in enumerate(group) for b in group[i + 1 :]]


@pytest.mark.parametrize("line", EQUAL.strip().split("\n"))
def test_spellings_of_one_value_are_equal(line):
    first, *others = map(only_value, line.split(" = "))
    for other in others:
        assert first.compare(other) == other.compare(first) == Agreement.EQUAL, other


@pytest.mark.parametrize("line", DIFFERENT.strip().split("\n"))
def test_different_values_differ(line):
    for a, b in pairs(line, " | "):
        assert only_value(a).compare(only_value(b)) == Agreement.DIFFERENT, (a, b)


@pytest.mark.parametrize(
    ("line", "expected"),
    [(line, Agreement.AMBIGUOUS) for line in AMBIGUOUS.strip().split("\n")]
    + [(line, Agreement.COMPATIBLE) for line in COMPATIBLE.strip().split("\n")],
)
def test_what_is_not_surely_the_same_is_not_equal(line, expected):
    first, *others = map(only_value, line.split(" ? "))
    for other in others:
        assert first.compare(other) == other.compare(first) == expected, other


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("2 500 ml bottles", ["2", "500 ml"]),
        ("iPhone 15 128 GB", ["15", "128 GB"]),
        ("1 kg, 500 g", ["1 kg", "500 g"]),
        ("$5-$10", ["$5", "$10"]),
        ("€500 USD", ["€500"]),
        ("09:00-17:00", ["09:00", "17:00"]),
        ("2025-03-04T09:00-05:00", ["2025-03-04T", "09:00-05:00"]),
        ("March 15-17", ["March 15", "17"]),
        ("x<-5", ["-5"]),
        ("1 m^2", ["1", "2"]),
        ("at 5 pm eat", ["5 pm"]),
        ("TOP 10", ["10"]),
        ("Model X", []),
    ],
)
def test_a_value_takes_in_only_what_it_compares(text, read):
    assert [value.written for value in find_values(text)] == read


@pytest.mark.parametrize(
    "text",
    ["You may march on.", "She sat in the sun.", "Prices fall.", "It is a bit late.", "Am I in?"],
)
def test_ordinary_words_are_no_values(text):
    assert find_values(text) == []


@pytest.mark.parametrize(
    ("text", "unified"),
    [
        ("Take two kilos on June third.", "Take 2 kg on 3 June."),
        ("from 5 to 10 kg", "from 5 kg to 10 kg"),
        ("$2-3 million", "2000000 USD-3000000 USD"),
        ("open 9 to 5 pm", "open 09:00 to 17:00"),
        ("a 3-bedroom flat, order AB-12", "a 3-bedroom flat, order AB-12"),
        ("25 days a year", "25 day a year"),
    ],
)
def test_unify(text, unified):
    assert unify(text) == unified


@pytest.mark.parametrize(
    ("sizes", "figures"),
    [
        (["M8x40", "M8 x 40", "m8×40", "M8X40"], ["m8", "40"]),
        (["M8x1.25x40mm", "M8 x 1.25 x 40 mm"], ["m8", "1.25 x 40 mm"]),
        (["2x4", "2 x 4", "2 by 4"], ["2 x 4"]),
        (["10x20x30cm", "10 × 20 × 30 cm"], ["10 x 20 x 30 cm"]),
        (["1920x2000", "1920 x 2000"], ["1920 x 2000"]),
        (["12x330ml"], ["12", "330 ml"]),
    ],
)
def test_a_size_is_read_alike_however_it_is_spaced(sizes, figures):
    for size in sizes:
        assert [value.canonical for value in find_values(size)] == figures
    assert "time" not in {value.kind for value in find_values(sizes[0])}
    assert len({tuple(term.kind for term in terms_of(size)) for size in sizes}) == 1
