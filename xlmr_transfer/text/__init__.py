"""Spans, tags, words and sentences."""
