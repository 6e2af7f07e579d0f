"""What both reproductions use: checkpoints, cached parses, training sets and tables."""
