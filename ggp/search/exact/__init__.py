"""Exact values of games whose states can all be listed."""
