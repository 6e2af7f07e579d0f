"""The sopa paper's models."""

from samesense.models.entry import Family

FAMILY = Family(entries=(), kinds={}, extra="papers")
