"""Weighing evidence into beliefs. Nothing here sees a picture. `tracker.Tracker` is the way in."""
