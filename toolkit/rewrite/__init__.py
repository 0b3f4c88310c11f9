"""Changing a brain file by splicing its text, so that comments and hand edits survive."""
