"""Learning timers and modes."""
