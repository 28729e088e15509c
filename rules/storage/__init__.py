"""A game on the disk: its journal, and the history that is read back from it."""
