"""Knobs and variants."""
