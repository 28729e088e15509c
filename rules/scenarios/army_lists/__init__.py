"""Army lists, as list builders export them. No address in a list is ever opened."""
