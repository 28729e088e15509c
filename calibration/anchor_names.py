"""What players call the anchor cards."""

# By id.
ANCHOR_NAMES = (
    "near left corner",
    "near right corner",
    "far right corner",
    "far left corner",
    "middle of the near edge",
    "middle of the right edge",
    "middle of the far edge",
    "middle of the left edge",
)
