"""Minimax with alpha-beta pruning, and what a state is worth at its horizon."""
