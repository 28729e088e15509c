"""From frames to readings to settled changes."""
