"""What a raid is played with, and its deployment."""
