"""How the scorer of records is fitted."""
