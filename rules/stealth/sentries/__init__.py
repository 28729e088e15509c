"""Where the sentries start and walk."""
