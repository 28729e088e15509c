"""For players with rules of their own: whatever they would reach for a tape to ask."""
