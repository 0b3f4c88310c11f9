"""The one search for formulas. Each kind of output brings its loss."""
