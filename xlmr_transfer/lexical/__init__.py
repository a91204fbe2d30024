"""Static vectors and other knowledge about words."""
