"""Algorithms over an engine. They know nothing of players, clocks or the wire."""
