"""What both reproductions use: checkpoints, cached parses, corpora, training sets and tables."""
