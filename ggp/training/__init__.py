"""`ggp train`: a long run of learning, whose result is kept as a model."""
