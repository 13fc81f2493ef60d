"""What the cells of a network see beyond their tuples: chains of stones, territory, and open lines."""
