"""The child process that runs clingo: `python child.py FOLDER PROGRAM OUTPUT`. It works in that temporary folder.

It is run as a file and imports nothing of the project, so that it starts in a few hundredths of a second. The files
have bare names, since on Windows clingo cannot open a path with letters outside ASCII.
"""

import os
import shutil
import sys
import threading
from pathlib import Path

import clingo


def _exit_with_parent(folder: Path) -> None:
    """Clean up and exit when the parent ends. It holds our standard input open for as long as it lives."""
    os.read(0, 1)
    if sys.platform == "win32":
        os.chdir(folder.parent)  # A folder that is in use cannot be removed.
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _ground(folder: str, program: str, output: str) -> None:
    os.chdir(folder)
    threading.Thread(target=_exit_with_parent, args=[Path(folder)], daemon=True).start()
    control = clingo.Control(["--warn=none"])
    control.register_backend(clingo.BackendType.Aspif, output, replace=True)
    control.load(program)
    control.ground()
    control.solve()  # Solves nothing, as the backend has replaced the solver, but finishes the file.
    os._exit(0)  # Freeing millions of atoms one by one takes seconds.


if __name__ == "__main__":
    _ground(*sys.argv[1:])
