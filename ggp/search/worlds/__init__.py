"""Many states at once, each with a move of its own, on either engine: for hill climbing and for beliefs."""
