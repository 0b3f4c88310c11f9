"""Modes and the ways between them."""
