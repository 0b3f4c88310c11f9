"""Letting a brain play, and watching how it does."""
