"""Engines that take one state at a time, in plain Python."""
