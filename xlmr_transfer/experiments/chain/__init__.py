"""The cache of stages, and the lazy plans that make a model from them."""
