"""The protocol: what is trained on, what chooses, and what is only scored."""
