"""What passes to and from the Hugging Face Hub."""
