"""Starting tournaments, and looking into their folders."""

import json
import subprocess
import sys
import textwrap

import gamemaster
from gamemaster.matches.context import MatchContext
from gamemaster.tournaments.pools import DebugPool
from tests.support.processes import environment


class InlinePool(DebugPool):
    """Plays each match on the calling thread, by the usual rules and not those of debugging."""

    def __init__(self):
        self._context = MatchContext()


def records(folder):
    return [json.loads(path.read_bytes()) for path in sorted(folder.glob("matches/*.json"))]


def play_of(folder):
    """All that must be the same in any run."""
    return [(x["tournament"]["number"], x["game"], x["players"], x["moves"], x["goals"]) for x in records(folder)]


def schedule_of(matches):
    """All that a folder fixes of its matches. What the players then do may differ in a later version."""
    keys = ("id", "tournament", "rules_hash", "players", "seed", "scramble_seed")
    return [[match[key] for key in keys] for match in matches]


def count(folder):
    return len(list(folder.glob("matches/*.json")))


def spawn(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen(command, text=True, env=environment(), **options)


def entry(folder, choose="return turn.rng.choice(turn.legal)", more=""):
    """Write a player's file with this body of `choose` and `more` at its end, and return the text that names it."""
    folder.mkdir(parents=True, exist_ok=True)
    body = textwrap.indent(choose, " " * 8)
    code = f"import ggp\nclass P(ggp.Player):\n    def choose(self, turn):\n{body}\n{more}\n"
    (folder / "player.py").write_text(code, encoding="utf-8")
    return f"{folder / 'player.py'}:P"


def read_records(folder):
    return list(map(gamemaster.read_record, sorted(folder.glob("matches/*.json"))))
