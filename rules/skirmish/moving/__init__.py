"""Moves, and what interrupts them."""
