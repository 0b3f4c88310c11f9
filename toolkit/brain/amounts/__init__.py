"""Outputs that are numbers."""
