"""The alarm and what follows it."""
