"""The strategies: `Player`, which users subclass, the built-in players, and how all of them spend their time."""
