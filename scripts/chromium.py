"""Find a Chromium for the browser tests, or install one. Exits with 1 if there is none in the end.

GGP_CHROMIUM names a particular one.
"""

import os
import shutil
import subprocess
import sys

_PROGRAMS = (
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_INSTALL_SECONDS = 600


def find_chromium() -> str | None:
    named = os.environ.get("GGP_CHROMIUM")
    if named:
        return shutil.which(named)
    return next(filter(None, map(shutil.which, _PROGRAMS)), None) or shutil.which(_of_playwright())


def _of_playwright() -> str:
    """Where Playwright puts its own. There is none where its driver cannot run, as under Wine."""
    script = (
        "from playwright.sync_api import sync_playwright; print(sync_playwright().start().chromium.executable_path)"
    )
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, stdin=subprocess.DEVNULL)
    return result.stdout.decode().strip() if result.returncode == 0 else ""


def install_chromium() -> None:
    """As root on Debian, which is the case in a container, from the system's packages. Otherwise for this user."""
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        _try("apt-get", "update", "-qq")
        _try("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-dejavu-core")
    if not find_chromium():
        _try(sys.executable, "-m", "playwright", "install", "chromium")


def _try(*command: str) -> None:
    print(f"Installing Chromium for the browser tests: {' '.join(command)}", file=sys.stderr, flush=True)
    settings = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    try:
        subprocess.run(command, stdout=subprocess.DEVNULL, env=settings, timeout=_INSTALL_SECONDS)
    except subprocess.TimeoutExpired:
        print("That took too long.", file=sys.stderr)


if __name__ == "__main__":
    if not find_chromium() and not os.environ.get("GGP_CHROMIUM"):
        install_chromium()
    sys.exit(0 if find_chromium() else 1)
