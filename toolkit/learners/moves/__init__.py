"""Learning a move: one formula that scores each direction."""
