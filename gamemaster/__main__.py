"""`python -m gamemaster`."""

import sys

from gamemaster.cli.main import main

sys.exit(main())
