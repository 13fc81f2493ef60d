"""Statistics for matches that come in blocks: the same players, game and seed, in each seating."""
