"""Draws dice and their look-alikes, and trains the networks of `vision.dice` on those drawings alone."""
