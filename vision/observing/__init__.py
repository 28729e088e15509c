"""How an observer looks at video: keeping the pose, and where to search. `vision.observer` is the way in."""
