"""Shooting and hand to hand, with their odds."""
