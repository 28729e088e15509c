"""Table Umpire."""
