"""Every name, flag, option and key that the docs show exists. That is all that is promised of the interface."""

import dataclasses
import functools
import inspect
import pkgutil
import re

import pytest

import gamemaster
import ggp
from ggp.players.registry import BUILT_IN
from ggp.runtime.settings import fields_of
from tests.support.commands import COMMANDS, call, call_json
from tests.support.shared import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
JSON_CALLS = [
    "ggp games",
    "ggp players",
    "ggp check tic_tac_toe --seconds 0.1",
    "ggp show tic_tac_toe",
    "ggp explain tic_tac_toe terminal",
    "ggp perft tic_tac_toe 1",
    "ggp bench tic_tac_toe --seconds 0.05 --player mcts",
    "ggp solve maze",
]


@functools.cache
def code_in_the_docs():
    """Each span of code, and each line of a block of code."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", " ")
    parts = text.split("```")
    spans = re.findall(r"`([^`]+)`", " ".join(parts[::2]))
    return spans + "\n".join(parts[1::2]).splitlines()


def shown(pattern):
    """What the code in the docs has of a pattern. Finding nothing would mean that the pattern is out of date."""
    found = {match for code in code_in_the_docs() for match in re.findall(pattern, code)}
    assert found, f"the docs show nothing like {pattern}"
    return sorted(found)


def exists(dotted_name):
    owner, _, name = dotted_name.rpartition(".")
    try:
        pkgutil.resolve_name(dotted_name)
    except (AttributeError, ImportError):
        holder = pkgutil.resolve_name(owner)
        return dataclasses.is_dataclass(holder) and name in fields_of(holder)
    return True


@functools.cache
def flags_of(command, subcommand):
    result = call(command, subcommand, "--help")
    assert result.returncode == 0, result.stderr
    return set(re.findall(r"--[a-z-]+", result.stdout))


def test_python_names():
    names = shown(r"(?<![\w./-])(?:ggp|gamemaster)(?:\.[A-Za-z]\w*)+")
    assert [name for name in names if not exists(name)] == []


def test_arguments_that_are_given_by_name():
    missing = []
    for function, arguments in shown(r"\b((?:ggp|gamemaster)\.[\w.]+)\(([^()]*)"):
        for name in re.findall(r"(\w+)=", re.sub(r"\"[^\"]*\"|'[^']*'", "", arguments)):
            if name not in inspect.signature(pkgutil.resolve_name(function)).parameters:
                missing.append(f"{function}({name}=)")
    assert missing == []


def test_attributes_of_a_game_a_turn_and_a_record():
    game = ggp.load("tic_tac_toe", "prover")
    record = gamemaster.match(game, ["legal", "legal"])
    objects = {"game": game, "turn": ggp.Turn.of(game, "xplayer"), "record": record}
    attributes = shown(r"(?<![\w./-])(game|turn|record)\.(?!(?:kif|hrf|json|py)\b)(\w+)")
    assert [f"{owner}.{name}" for owner, name in attributes if not hasattr(objects[owner], name)] == []


def test_commands_and_their_flags():
    missing = []
    for command, subcommand, rest in shown(r"(?:^|[$y] )(ggp|gamemaster) ([a-z]+)\b([^#|]*)"):
        flags = set(re.findall(r"(?<!\S)--[a-z-]+", rest))
        missing += [f"{command} {subcommand} {flag}" for flag in flags - flags_of(command, subcommand)]
    assert missing == []


def test_flags_that_are_named_alone():
    known = set()
    for command in COMMANDS:
        for subcommand in re.findall(r"(?m)^    (\w+)", call(command, "--help").stdout):
            known |= flags_of(command, subcommand)
    for script in ROOT.glob("scripts/*.py"):
        known.update(re.findall(r'"(--[a-z-]+)"', script.read_text(encoding="utf-8")))
    assert set(shown(r"^--[a-z][a-z-]*")) - known == set()


def test_options_of_players():
    missing = []
    for player, options in shown(rf"\b({'|'.join(BUILT_IN)}):(\w+=\S*)"):
        known = fields_of(BUILT_IN[player].options)
        missing += [f"{player}:{name}" for name in re.findall(r"(?:^|,)(\w+)=", options) if name not in known]
    assert missing == []


@pytest.mark.parametrize("line", JSON_CALLS)
def test_keys_of_json(line):
    words = line.split()
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    (cell,) = re.findall(rf"(?m)^\| `{words[1]}\b.*\|([^|]*)\|$", page)
    keys = set(re.findall(r"`([a-z_]+)`", cell))
    assert keys and keys <= call_json(*words).keys()
