"""From words to pieces, windows and packed batches."""
