"""What an interaction does to the sprites that meet, by `Family`."""
