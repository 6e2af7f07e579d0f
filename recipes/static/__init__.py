"""Training the fast model: `python -m recipes.static FOLDER`."""
