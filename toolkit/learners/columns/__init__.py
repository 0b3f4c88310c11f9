"""Candidate columns: all that a formula may read, beside the log's own inputs."""
