"""Interpretable Compositional Networks: a log in, utility formulas out."""
