"""Learning a game by self-play, and finding out by matches whether what was learnt is worth using."""
