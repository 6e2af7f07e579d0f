"""Training the Samsung 2016 system, and reproducing its tables."""
