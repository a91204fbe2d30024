"""Scores, selection, and what the run folder receives."""
