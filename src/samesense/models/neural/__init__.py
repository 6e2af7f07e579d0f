"""The default model: a small joint encoder with a token-alignment head."""

KIND = "joint-encoder"
