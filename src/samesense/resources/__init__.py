"""Data and models that live outside the package."""
