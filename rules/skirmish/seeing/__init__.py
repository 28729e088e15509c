"""Sight, cover and spotting."""
