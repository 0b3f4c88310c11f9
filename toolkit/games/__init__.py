"""Small headless games that record logs and let a brain play."""
