"""The brain file: its model, reading, writing, deciding and scoring."""
