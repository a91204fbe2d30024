"""The tagger and the networks behind it."""
