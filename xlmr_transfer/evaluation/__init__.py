"""Scoring finished models and files. Nothing here needs a run."""
