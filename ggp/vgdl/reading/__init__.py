"""From the text of a video game to its `Description`."""
