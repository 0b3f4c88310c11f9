"""The numbers in formulas: parameters, losses, thresholds and rounding."""
