"""Runs and studies, from their settings to a finished folder."""
