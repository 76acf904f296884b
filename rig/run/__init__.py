"""One session for any station: play, watch, replay and resume."""
