"""A brain file as text: reading, writing and splicing it."""
