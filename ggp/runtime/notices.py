"""Warnings about the machine, which a command gives once, however many of its processes run into the cause."""

import functools
import logging

LOGGER = "ggp.runtime.notices"
"""A child process sends what is logged here to its parent."""


@functools.cache
def warn_once(message: str) -> None:
    """Log a warning, unless this process or one of its children has given it before."""
    logging.getLogger(LOGGER).warning("%s", message)
