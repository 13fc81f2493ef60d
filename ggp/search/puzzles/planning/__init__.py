"""Puzzles in which the order of the moves hardly matters, such as sudoku, handed to clingo as a choice of moves."""
