"""Learning to whom: one formula that scores each candidate, and a test that rules some out."""
