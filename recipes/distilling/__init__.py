"""The pairs that our models learn from, and the teachers that score them."""
