"""Samsung Poland's system (Rychalska et al.), which won SemEval-2016's STS task."""
