"""Following pieces and dice from frame to frame. `vision.watcher` is the way in."""
