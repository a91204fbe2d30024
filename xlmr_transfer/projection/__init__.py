"""Carrying labels into another language: through word links, or through a lexicon."""
