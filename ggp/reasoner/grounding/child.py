"""The child process that runs clingo: `python child.py PROGRAM OUTPUT`.

It is run as a file and imports nothing of the project, so that it starts in a few hundredths of a second.
"""

import os
import sys
import threading

import clingo


def exit_with_parent() -> None:
    """The parent holds our standard input open for as long as it lives."""
    os.read(0, 1)
    os._exit(1)


def main(program: str, output: str) -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    control = clingo.Control(["--warn=none"])
    control.register_backend(clingo.BackendType.Aspif, output, replace=True)
    control.load(program)
    control.ground()
    control.solve()  # Solves nothing, as the backend has replaced the solver, but finishes the file.
    os._exit(0)  # Freeing millions of atoms one by one takes seconds.


if __name__ == "__main__":
    main(*sys.argv[1:])
