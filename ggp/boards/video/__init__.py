"""Drawing a video game, whose sprites stand on a screen and not on a board."""
