"""`python -m ggp`."""

import sys

from ggp.cli.main import main

sys.exit(main())
