"""What a state is worth before the game is over: the `Evaluator`, its kinds, and models on disk."""
