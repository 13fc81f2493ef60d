"""What `ggp solve` does: the best line of a puzzle, or the value of a game with several roles."""
