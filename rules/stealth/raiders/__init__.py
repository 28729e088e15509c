"""What the infiltrators do before the alarm."""
