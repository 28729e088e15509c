"""The most that is accepted: far above any real game, and checked before the memory is spent."""

FILE_BYTES = 50_000_000
TEXT_BYTES = 5_000_000
UNPACKED_BYTES = 20_000_000
PIXELS = 100_000_000
PIECES = 1_000
TERRAIN_CORNERS = 5_000
OPENINGS = 100
TABLE_INCHES = 1_200
NAME_LETTERS = 80
