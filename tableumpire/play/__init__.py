"""The game in play: what the cameras and the screens tell it, and what it shows them."""
