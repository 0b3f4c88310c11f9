"""Jinja templates, a folder for each export target."""
