"""What a skirmish is played with: its tables, forces and options."""
