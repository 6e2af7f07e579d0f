"""Comparing two texts: align them, name their differences, and decide."""
