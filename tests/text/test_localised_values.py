"""Values in other languages, read by CLDR alone."""

import pytest

from samesense.text.normalise import normalise
from samesense.text.values import Agreement
from samesense.text.values.localised import agreement, find_localised_values


def only_value(written):
    language, text = written.split(" ", 1)
    (value,) = find_localised_values(normalise(text), tuple(language.split(",")))
    return value


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("de 1.000,5 kg", "en 1,000.5 kg"),
        ("de 1.000 kg", "en 1,000 kg"),
        ("de 1,5 Millionen Euro", "en €1,500,000"),
        ("de zweihundertzehn", "en 210"),
        ("de 3. März 2025", "en March 3, 2025"),
        ("de 15 Uhr", "en 3 pm"),
        ("de 03.04.2025", "ja 2025年4月3日"),
        ("de 2 Stunden 30 Minuten", "en 150 minutes"),
        ("de Montag", "zh 周一"),
        ("ja 3万5千円", "ja ３５，０００円"),
        ("zh 两公斤", "de 2000 Gramm"),
    ],
)
def test_one_value_in_two_languages(a, b):
    assert agreement(only_value(a), only_value(b)) == Agreement.EQUAL


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("ja 1000円", "ja 2000円"),
        ("de 1.000 kg", "en 1.000 kg"),
        ("de 1,5 Billionen", "en 1.5 billion"),
        ("de 5 Euro", "de 5 Dollar"),
        ("zh 星期二", "en Thursday"),
    ],
)
def test_different_values(a, b):
    assert agreement(only_value(a), only_value(b)) == Agreement.DIFFERENT


def test_a_number_stays_ambiguous_until_its_language_is_known():
    assert agreement(only_value("de,en 1.000 kg"), only_value("en 1 kg")) == Agreement.AMBIGUOUS
