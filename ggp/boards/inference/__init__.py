"""Working out a game's grids, pieces and colours from its rules and a little random play."""
