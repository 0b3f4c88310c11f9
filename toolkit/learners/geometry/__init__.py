"""The positions, headings and turns in a log, which aims, moves, picks and choices all read."""
