"""The Interpretable Compositional Networks of the paper, as published."""
