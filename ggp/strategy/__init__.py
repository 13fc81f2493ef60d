"""How to play a game: studying it, choosing a `Strategy`, and building the search that carries it out."""
