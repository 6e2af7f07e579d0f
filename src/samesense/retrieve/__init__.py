"""Finding which texts or sentences are worth comparing."""
