"""Fitting the verdict: `python -m recipes.verdict`."""
