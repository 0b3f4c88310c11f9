"""Learning an output that is a number."""
