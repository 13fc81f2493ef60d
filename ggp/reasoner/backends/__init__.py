"""Running a tape on vectors of lanes: by an interpreter, or as machine code."""
