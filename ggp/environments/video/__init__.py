"""Video games in VGDL as arrays."""
