"""Movement as one decision: a single formula scores every direction."""
