"""The bundled rulesheets, one `.kif` file for each game."""
