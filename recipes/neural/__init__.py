"""The default model's recipe."""
