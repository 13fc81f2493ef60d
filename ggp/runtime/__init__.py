"""The parts that know nothing of games: kernels, memory, files, processes and settings."""
