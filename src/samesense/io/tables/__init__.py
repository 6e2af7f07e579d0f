"""Users' files: reading tables as people save them, and writing them back with more columns."""
