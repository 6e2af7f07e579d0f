"""The judge: a small inference model for close calls, claims and answers."""

KIND = "judge"
