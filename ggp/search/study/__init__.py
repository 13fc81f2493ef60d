"""What `auto` finds out about a game during the start clock."""
