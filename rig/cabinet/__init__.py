"""The cabinet station: a camera watches a screen, and an actuator presses the buttons."""
