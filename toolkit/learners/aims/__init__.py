"""Learning an amount that is an angle: what it points at, and how far ahead."""
