"""Changing a brain by how its games turn out: to play better, or at a given level."""

# The size that new terms may bring a smaller brain to.
USUAL_SIZE = 24
