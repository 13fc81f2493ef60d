"""Run the tests, with nothing installed but Python.

`--quick` runs only those in tests/quick.txt, which need no browser. Other arguments go to pytest.
"""

import os
import subprocess
import sys

from run import PYTHON, ROOT, run, set_up


def quick_tier() -> list[str]:
    """The files and folders of the quick tier."""
    lines = (ROOT / "tests" / "quick.txt").read_text(encoding="utf-8").splitlines()
    return [f"tests/{line}" for line in lines if line and not line.startswith("#")]


if __name__ == "__main__":
    set_up(with_tools=True)
    os.chdir(ROOT)
    os.environ["PYTHONIOENCODING"] = "utf-8"  # The workers of pytest are sent their paths so, whatever the locale.
    arguments = sys.argv[1:]
    if "--quick" in arguments:
        arguments.remove("--quick")
        arguments += quick_tier()
    elif subprocess.call([PYTHON, ROOT / "scripts" / "chromium.py"]):
        outcome = "fail" if os.environ.get("GGP_NEED_BROWSER") else "be SKIPPED"
        print(f"No Chromium was found or could be installed: the browser tests will {outcome}.", file=sys.stderr)
    sys.exit(run(["pytest", *arguments]))
