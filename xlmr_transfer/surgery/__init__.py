"""Edits to the embedding matrix, and the methods that choose them."""
