"""Training the fast model: `python -m samesense.training.static FOLDER`."""
