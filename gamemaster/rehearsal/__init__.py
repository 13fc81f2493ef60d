"""Testing any player over the wire, before a tournament does."""
