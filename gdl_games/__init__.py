"""The bundled games: a `.kif` file for each, and in `arcade` those whose levels are maps."""
