"""The match protocol: its messages, the server that plays, and the client that a game master uses."""
