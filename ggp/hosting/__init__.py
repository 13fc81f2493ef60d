"""Running a player through a match and under its clocks: in this process, or in a worker that can be replaced."""
