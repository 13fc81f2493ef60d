"""Many matches: their plan, their folder, and the processes that play them."""
