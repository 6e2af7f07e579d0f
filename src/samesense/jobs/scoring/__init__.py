"""Adding scores to a table of pairs, or to a folder of them, here or on Ray."""
