"""Competitions whose pairings depend on the results so far: the Swiss system and the knock-out."""
