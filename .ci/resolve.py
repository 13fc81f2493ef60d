"""Check that every Python which `scripts/run.py` accepts gets wheels for all dependencies, on every platform."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from run import NEWEST, OLDEST, python_to_take

# The name that uv has for each platform, and those of `sysconfig` and `platform`.
PLATFORMS = {
    "x86_64-pc-windows-msvc": ("win-amd64", "AMD64"),
    "x86_64-apple-darwin": ("macosx-14.0-x86_64", "x86_64"),
    "aarch64-apple-darwin": ("macosx-14.0-arm64", "arm64"),
    "aarch64-manylinux_2_28": ("linux-aarch64", "aarch64"),
}


def fault_of(platform: str, minor: int) -> str:
    command = [sys.argv[1], "pip", "compile", "--quiet", "pyproject.toml", "--extra", "dev", "--only-binary", ":all:"]
    command += ["--python-platform", platform, "--python-version", f"3.{minor}", "--prerelease", "disallow"]
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    return f"{platform}, Python 3.{minor}: {result.stderr}" if result.returncode else ""


minors = range(OLDEST[1], NEWEST[1] + 1)
cases = [(name, minor) for name, own in PLATFORMS.items() for minor in minors if not python_to_take(*own, (3, minor))]
with ThreadPoolExecutor(6) as pool:
    faults = list(filter(None, pool.map(lambda case: fault_of(*case), cases)))
print(f"{len(cases) - len(faults)} of {len(cases)} platforms and Pythons resolve to wheels")
sys.exit("\n".join(faults) or None)
