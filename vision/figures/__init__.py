"""Figures with no tag in sight, followed by what changes on the table when a hand has left."""
