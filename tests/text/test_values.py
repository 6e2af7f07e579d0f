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
$1.5 million = 1,500,000 dollars = USD 1.5m = $ 1.5 million
£20 = twenty pounds = 20 quid = GBP 20
$0.50 = fifty cents
five dollars and fifty cents = $5.50
2 kg = 2000 g = two kilos = 2kg = 4.4 lb
1 lb = 16 oz = one pound
half a litre = 500 ml = 50cl = 0,5 l
5 miles = 8 km
5 ft 10 in = 5'10" = 70 inches = five foot ten
a 27-inch screen = a 27" screen
100°C = 212°F = 100 degrees Celsius = 100 degrees
-20°C = twenty degrees below zero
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
3 pm = 15:00 = 3:00 p.m. = three in the afternoon = 3 o'clock
half past nine = 9:30 = at nine thirty = 09:30 = 9.30am
a quarter to six = 5:45 = 17:45
at ten to five = 4:50
noon = 12 pm = midday = 12:00
midnight = 12 am = 00:00
3 pm EST = 20:00 UTC
2024-03-15 = March 15, 2024 = 15 Mar 2024 = 15/03/2024 = 3/15/24 = the fifteenth of March 2024
3 June = June 3rd = June the third = Jun. 3
03/04/2024 = 3/4/24
on Wed = on Wednesday = on Wednesdays
the day before yesterday = two days ago
last week = a week ago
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
"""
DIFFERENT = """
2 kg | 2 lb | 5 kg | 2 g | 1 kg | 2 litres
5 | -5 | 0.5 | 50 | five million | fifteen
1000001 | 1000002
$35 | €35 | £35 | 35 cents | C$35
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


@pytest.mark.parametrize("other", ["3 April 2024", "March 4, 2024", "2024-04-03"])
def test_an_ambiguous_date_is_read_neither_way(other):
    assert only_value("03/04/2024").compare(only_value(other)) == Agreement.AMBIGUOUS


@pytest.mark.parametrize(
    ("vague", "exact"),
    [("in June", "3 June"), ("about 100", "98"), ("hundreds", "450"), ("the 1990s", "in 1994")],
)
def test_a_vaguer_value_is_compatible(vague, exact):
    assert only_value(vague).compare(only_value(exact)) == Agreement.COMPATIBLE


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
        (["M8x1.25x40mm", "M8 x 1.25 x 40 mm"], ["m8", "1.25", "40 mm"]),
        (["2x4", "2 x 4", "2 by 4"], ["2", "4"]),
        (["10x20x30cm", "10 × 20 × 30 cm"], ["10", "20", "30 cm"]),
        (["1920x2000", "1920 x 2000"], ["1920", "2000"]),
        (["12x330ml"], ["12", "330 ml"]),
    ],
)
def test_a_size_is_read_alike_however_it_is_spaced(sizes, figures):
    for size in sizes:
        assert [value.canonical for value in find_values(size)] == figures
    assert "time" not in {value.kind for value in find_values(sizes[0])}
    assert len({tuple(term.kind for term in terms_of(size)) for size in sizes}) == 1
