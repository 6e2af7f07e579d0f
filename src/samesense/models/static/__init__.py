"""The fast model: static word vectors, aligned."""

KIND = "static-vectors"
