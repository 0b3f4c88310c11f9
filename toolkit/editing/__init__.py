"""The designer's loop: see why a brain chooses, change its text, and know what the change did."""
