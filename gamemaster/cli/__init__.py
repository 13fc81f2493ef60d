"""The `gamemaster` command. It only parses, calls and prints."""
