"""Samsung Poland's system (Rychalska et al.), which won SemEval-2016's STS task."""

ALIGNER, MODIFIED, CORRECTED = "samsung-aligner", "samsung-modified", "samsung-corrected"
BIGRU, AUTOENCODER, ENSEMBLE = "samsung-bigru", "samsung-autoencoder", "samsung-ensemble"
