"""The one training loop, its batch plan and its checkpoints."""
