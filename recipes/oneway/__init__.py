"""How the heads of `support` and `grade` are fitted."""
