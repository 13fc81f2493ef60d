"""The child process that runs clingo: `python child.py FOLDER PROGRAM OUTPUT`.

It is run as a file and imports nothing of the project, so that it starts in a few hundredths of a second.
"""

import os
import shutil
import signal
import sys
import threading

import clingo


def exit_with_parent(folder: str) -> None:
    """The parent holds our standard input open for as long as it lives."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def main(folder: str, program: str, output: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    threading.Thread(target=exit_with_parent, args=[folder], daemon=True).start()
    control = clingo.Control(["--warn=none"])
    control.register_backend(clingo.BackendType.Aspif, output, replace=True)
    control.load(program)
    control.ground()
    control.solve()  # Solves nothing, as the backend has replaced the solver, but finishes the file.
    os._exit(0)  # Freeing millions of atoms one by one takes seconds.


if __name__ == "__main__":
    main(*sys.argv[1:])
