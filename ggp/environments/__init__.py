"""Games for reinforcement learning and game theory: as arrays, and in the forms of other libraries."""
