"""SOPA (Lithgow et al., SemEval-2016): up to 23 similarity measures under a random forest."""
