"""Guesses at the symmetries of a game, as renamings of its facts, moves and roles. None of them is proven here."""
