"""The small program that a brain becomes. Languages print it, and the library runs it."""
