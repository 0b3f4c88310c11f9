"""The kind of brain that is a reward network."""
