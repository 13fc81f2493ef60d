"""What the players of the paper on EnHiC need in a video game, where an iteration is a tick of the forward model."""
