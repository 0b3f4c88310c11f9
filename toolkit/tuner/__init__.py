"""Changing a brain by how its games turn out: to play better, or at a given level."""
