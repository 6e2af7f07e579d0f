"""The two SemEval-2016 systems: each folder has one paper's models and their training."""
