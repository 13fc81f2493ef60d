"""Run a command of this project from a checkout, with nothing installed but Python.

    python scripts/run.py gamemaster match connect_four random random

The first use makes a virtual environment in `.venv`, or where GGP_VENV points, and installs the project there.
"""

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ.get("GGP_VENV") or ROOT / ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
OLDEST = (3, 11)
NEWEST = (3, 15)
NEWEST_FOR_INTEL_MACS = (3, 13)


def python_to_take(system: str, machine: str, version: "tuple[int, int]") -> str:
    """Which Python to take, if our dependencies have no wheels for this one. `system` is `sysconfig`'s platform."""
    is_intel_mac = system.startswith("macosx") and machine == "x86_64"
    newest = NEWEST_FOR_INTEL_MACS if is_intel_mac else NEWEST
    versions = f"Python {OLDEST[0]}.{OLDEST[1]} to {newest[0]}.{newest[1]}"
    if system in ("win32", "win-arm64"):
        return f"Take {versions} for x64, which python.org calls 64-bit. It also runs on Windows on ARM."
    if not OLDEST <= version <= newest:
        return f"Take {versions}{', as there is nothing newer for Intel Macs' if is_intel_mac else ''}."
    return ""


def set_up(with_tools: bool) -> None:
    """Does nothing if this has been done here since the requirements last changed."""
    advice = python_to_take(sysconfig.get_platform(), platform.machine(), sys.version_info[:2])
    if advice:
        sys.exit(
            f"This project cannot run on Python {platform.python_version()} for {sysconfig.get_platform()}. {advice}"
        )
    state = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = ENVIRONMENT / ("installed-with-tools" if with_tools else "installed")
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == state:
        return
    print(f"Setting up {ENVIRONMENT}. This happens once.", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        _step([sys.executable, "-m", "venv", str(ENVIRONMENT)])
    _step([*pip, "install", "--editable", ".[dev]" if with_tools else "."])
    _spell_the_path_in_ascii()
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


def _spell_the_path_in_ascii() -> None:
    """Before 3.12.4, Python reads the file that points to an editable project in the encoding of the locale."""
    for pointer in ENVIRONMENT.glob("[Ll]ib/**/site-packages/_*ggp.pth") if not str(ROOT).isascii() else ():
        pointer.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", encoding="ascii")


def _step(command: list[str]) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"Set-up failed at: {' '.join(command)}")


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    set_up(with_tools=sys.argv[1] not in ("ggp", "gamemaster", "python"))
    sys.exit(run(sys.argv[1:]))
