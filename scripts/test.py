"""Run the tests, with nothing installed but Python. Arguments go to pytest."""

import os
import subprocess
import sys

from run import PYTHON, ROOT, run, set_up

if __name__ == "__main__":
    set_up(with_tools=True)
    os.chdir(ROOT)
    if subprocess.call([PYTHON, ROOT / "scripts" / "chromium.py"]):
        outcome = "fail" if os.environ.get("GGP_NEED_BROWSER") else "be SKIPPED"
        print(f"No Chromium was found or could be installed: the browser tests will {outcome}.", file=sys.stderr)
    sys.exit(run(["pytest", *sys.argv[1:]]))
