"""Working out a game's pieces, colours and scenery from its rules and a little random play."""
