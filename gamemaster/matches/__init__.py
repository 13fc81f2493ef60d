"""One match: who plays what, where it runs, and its referee."""
