"""Scenarios and rosters, and their files."""
