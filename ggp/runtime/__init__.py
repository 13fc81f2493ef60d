"""What all the rest stands on, and what knows nothing of games: kernels, memory, files, processes and settings."""
