"""Monte Carlo tree search in batches, over a tree of arrays. `search` puts the parts together."""
