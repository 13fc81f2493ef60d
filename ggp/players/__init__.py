"""Players, and the ways to run them under a clock. Internal, but for `Player` and `Turn`."""
