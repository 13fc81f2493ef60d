"""Run the tests, with nothing installed but Python. Arguments go to pytest."""

import os
import sys

from run import ROOT, run, set_up

if __name__ == "__main__":
    set_up(with_tools=True)
    os.chdir(ROOT)
    sys.exit(run(["pytest", *sys.argv[1:]]))
