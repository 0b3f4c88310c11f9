"""Developmental Networks, and the transition tables that they teach."""
