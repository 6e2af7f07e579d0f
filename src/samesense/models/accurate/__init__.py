"""The accurate model: two large public cross-encoders and the default model, under one head."""
