"""Choices in which a formula scores each action."""
