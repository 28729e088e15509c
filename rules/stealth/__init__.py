"""Stealth: patrols, sneaking, the alarm and what follows it."""
