"""The bundled games: a `.kif` file for each, in `arcade` those whose levels are maps, and in `video` those in VGDL."""
