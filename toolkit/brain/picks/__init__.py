"""Lists, and the picks that a brain makes from them."""
