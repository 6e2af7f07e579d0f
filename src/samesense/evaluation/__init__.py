"""Labelled sets, metrics and reports."""
