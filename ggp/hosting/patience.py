"""How long a host waits for a player."""

START_OVERTIME_SECONDS = 5.0
"""A player whose `start` is late gets this much longer to finish it, as it would be of no use half made."""
HICCUP_SECONDS = 0.25
"""Where the clock counts computing, a move may take this much longer: the machine or a pipe may have held it up."""
BOOT_SECONDS = 180.0
"""For creating a player in a worker. Compiling the kernels does not count."""

# How long past a deadline a player is waited for, before its thread is left behind or its worker replaced. Our own
# players do not hang, but one step of a heavy game can be slow, and a restart would lose the circuit.
THREAD_GRACE_SECONDS = 0.1
WORKER_GRACE_SECONDS = 0.5
BUILT_IN_GRACE_SECONDS = 10.0
ORPHAN_SECONDS = 30.0
"""A worker that is so far past a deadline would have been replaced by now, if its parent were alive."""


def longest_silence(startclock: float, playclock: float) -> float:
    """The seconds after which a game master that says nothing has probably gone."""
    return startclock + 2 * playclock + 5
