"""The one error that players are meant to read."""


class BadInput(Exception):
    """Something the player gave cannot be used. The message names the place, the cause and the cure."""
