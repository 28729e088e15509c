"""The automatic defenders after the alarm.

Only `knowledge` reads the game. The rest works from the `Situation` that it gives, which holds no raider
whom they have not seen or heard.
"""
