"""Positions, headings and turns."""
