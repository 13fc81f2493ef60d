"""Best-first minimax over evaluated leaves, for one deep search or many shallow ones at once."""
