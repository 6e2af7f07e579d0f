import pytest


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("samesense.training.adapting.comparison.RESAMPLES", 100)
