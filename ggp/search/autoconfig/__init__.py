"""How `auto` studies a game on the start clock, and configures its tree search for it."""
