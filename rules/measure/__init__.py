"""For players with rules of their own: range, sight and distance moved, for any sides, with no turns."""
