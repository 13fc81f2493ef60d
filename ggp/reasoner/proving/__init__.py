"""Proving things of all the states that a game can reach: by listing them, or by induction over one step."""
