"""Training the SOPA models, and reproducing their paper."""
