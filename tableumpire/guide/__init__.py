"""The set-up guide: from an empty table to a game."""
