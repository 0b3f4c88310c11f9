"""Logs in, a brain out: a folder for each learner, and what they share."""
