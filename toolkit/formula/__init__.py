"""The formula language: tree, parser, functions, evaluation and simplification."""
