"""A report for a game's designer, from quick matches between equal players and between unequal ones."""
