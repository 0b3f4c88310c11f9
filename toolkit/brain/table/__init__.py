"""The kind of brain that is a transition table."""
