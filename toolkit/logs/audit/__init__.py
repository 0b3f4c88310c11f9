"""What in a log will mislead a learner, or the designer who reads its score."""
