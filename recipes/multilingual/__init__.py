"""Fitting the multilingual model's head and verdict. The two networks stay as published."""
