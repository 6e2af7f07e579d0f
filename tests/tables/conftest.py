import logging

import pytest


@pytest.fixture
def file(tmp_path):
    return tmp_path / "pairs.csv"


@pytest.fixture
def notes(caplog):
    caplog.set_level(logging.INFO, "samesense")
    return caplog
