"""The row, its readers and the catalog of published corpora."""
