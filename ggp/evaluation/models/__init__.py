"""Trained models on disk, and finding the one for a game. None of it needs numba."""
