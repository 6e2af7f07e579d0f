"""Comparing sentences in any language, with a model's glosses in place of the English rules."""
