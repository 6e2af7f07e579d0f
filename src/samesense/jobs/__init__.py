"""Whole jobs: deduplicating a table, matching two, looking texts up, comparing documents."""
