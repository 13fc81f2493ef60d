"""What a position is worth, and where a match was lost."""
