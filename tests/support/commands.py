"""Calling the commands in this process, which saves starting Python and loading the kernels each time.

Where the process itself matters (its signals, its environment, its cache), use `tests.support.processes`.
"""

import contextlib
import io
import json
import subprocess

from gamemaster.cli.main import main as gamemaster_main
from ggp.cli.main import main as ggp_main

COMMANDS = {"ggp": ggp_main, "gamemaster": gamemaster_main}


def call(command, *arguments, cwd="."):
    """`call("ggp", "games")`, with the kind of result that `run` has."""
    words = list(map(str, arguments))
    stdout = io.StringIO()
    stderr = io.StringIO()
    with contextlib.chdir(cwd), contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        try:
            status = COMMANDS[command](words)
        except SystemExit as leaving:  # As after `--help`.
            status = leaving.code
    return subprocess.CompletedProcess([command, *words], status, stdout.getvalue(), stderr.getvalue())


def call_json(*arguments, status=0, **options):
    result = call(*arguments, "--json", **options)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)
