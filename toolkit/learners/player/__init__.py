"""The player's habits and reaction lag."""
