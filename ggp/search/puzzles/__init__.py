"""Searches for games with one role. Each part offers the lines that it finds, and a portfolio shares out the time.

A part is a generator. It pauses every few milliseconds and yields the iterations done since it last did, so that any
search can be stopped and taken up again. Nothing is imported here, so that naming the options needs no numba.
"""
