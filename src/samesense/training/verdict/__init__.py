"""Fitting the verdict: `python -m samesense.training.verdict`."""
