"""Each format that is read becomes delimited text, which one reader turns into columns."""
