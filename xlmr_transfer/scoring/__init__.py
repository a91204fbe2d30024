"""Scores, intervals and the results file."""
