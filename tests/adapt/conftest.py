import pytest


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("samesense.adapt.comparison.RESAMPLES", 100)
