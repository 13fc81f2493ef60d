"""Run a command of this project from a checkout, with nothing installed but Python.

    python scripts/run.py gamemaster match connect_four random random

The first use makes a virtual environment in `.venv`, or where GGP_VENV points, and installs the project there.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ.get("GGP_VENV") or ROOT / ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def set_up(with_tools: bool) -> None:
    """Does nothing if this has been done here since the requirements last changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python sees first
        sys.exit(f"This project needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / ("installed-with-tools" if with_tools else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == state:
        return
    print(f"Setting up {ENVIRONMENT}. This happens once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        _step([sys.executable, "-m", "venv", str(ENVIRONMENT)])
    _step([*pip, "install", "--editable", ".[dev]" if with_tools else "."])
    for done in {stamp, ENVIRONMENT / "installed"}:
        done.write_text(state, encoding="ascii")


def run(command: list[str]) -> int:
    program = shutil.which(command[0], path=str(PROGRAMS))
    if program is None:
        sys.exit(f"There is no command {command[0]}: try ggp, gamemaster or python.")
    if os.name != "nt":
        os.execv(program, [program, *command[1:]])
    signal.signal(signal.SIGINT, lambda *_: None)  # The command gets Ctrl-C too, and is waited for.
    return subprocess.call([program, *command[1:]])


def _step(command: list[str]) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"Set-up failed at: {' '.join(command)}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    set_up(with_tools=sys.argv[1] not in ("ggp", "gamemaster", "python"))
    sys.exit(run(sys.argv[1:]))
