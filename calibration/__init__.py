"""Where the camera is and how it sees: lens, pose, rig check and the printed kit."""
