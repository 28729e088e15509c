"""What the sentries see."""
