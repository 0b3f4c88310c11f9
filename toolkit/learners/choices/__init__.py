"""Learning a choice among actions."""
