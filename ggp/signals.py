"""The signals that ask a command to stop."""

import signal
import sys
from collections.abc import Callable


def on_stop_signals(stop: Callable[[], object]) -> None:
    """Have Ctrl-C, SIGTERM and a closed terminal call `stop`. Under `nohup` the last stays ignored."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop())
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:

        def hang_up(*_: object) -> None:
            signal.signal(signal.SIGHUP, lambda *_: None)  # It comes twice, and must not break off the saving.
            stop()

        signal.signal(signal.SIGHUP, hang_up)
