"""The `ggp` command. It only parses, calls and prints."""
