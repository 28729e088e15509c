"""The game: scenario, state, commands, journal and rulesets."""
