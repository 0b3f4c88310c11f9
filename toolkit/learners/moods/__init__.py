"""Finding what a player remembers: timers, and modes with transitions between them."""
