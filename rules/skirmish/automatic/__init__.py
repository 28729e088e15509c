"""The sides that the app plays. Only `knowledge` and `playing` see the game; the rest have an `Intel`."""
