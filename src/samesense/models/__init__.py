"""The model interface, the registry, the saved format and each family of models."""
