"""Seeded runs of what the fuzzers check, and round trips through the readers of values."""

import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from parser_properties import SAVED_CHECKS, VALUE_PIECES, check_values

from samesense.text.values import Agreement, find_values

DATES = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
DATE_FORMS = st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d-%b-%Y", "%Y/%m/%d"])


def agreement(a, b):
    (x,), (y,) = find_values(a), find_values(b)
    return x.compare(y)


@given(st.lists(st.sampled_from(VALUE_PIECES), max_size=14).map("".join) | st.text())
@example("million2")
@example("1" * 400 + "x")
@example("111," * 120 + "111")
def test_any_text_is_read_without_a_fault(text):
    check_values(text)


@given(st.integers(1, 10**11), st.sampled_from(["{:,}", "{}", "{:,}.00"]))
def test_a_quantity_equals_its_spellings_and_not_its_neighbour(grams, form):
    kilos = f"{grams // 1000}.{grams % 1000:03}0 kg"  # 1.500 alone would be ambiguous.
    assert agreement(f"{form.format(grams)} g", kilos) == Agreement.EQUAL
    assert agreement(f"{form.format(grams + 1)} g", kilos) == Agreement.DIFFERENT


@given(DATES, DATE_FORMS, DATE_FORMS, st.sampled_from([0, 0, 1, 31, 365]))
def test_dates_are_equal_just_when_they_are_one_day(date, form, other_form, days):
    other = date + datetime.timedelta(days)
    expected = Agreement.DIFFERENT if days else Agreement.EQUAL
    assert agreement(date.strftime(form), other.strftime(other_form)) == expected


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("check", SAVED_CHECKS)
@given(changes=st.binary(max_size=12))
def test_a_changed_file_works_or_is_refused(check, changes, scratch):
    check(changes, scratch)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("changed")
