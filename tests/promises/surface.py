"""The public surface as sets of names. `surface.json` has those that have been released."""

import contextlib
import dataclasses
import inspect
import io
import json
import re
import tempfile

import gamemaster
import ggp
from gamemaster.cli.main import main as gamemaster_command
from ggp.cli.main import main as ggp_command

COMMANDS = {"ggp": ggp_command, "gamemaster": gamemaster_command}
CALLS = [
    "ggp games",
    "ggp check tic_tac_toe --seconds 0.05",
    "ggp show tic_tac_toe",
    "ggp explain tic_tac_toe terminal",
    "ggp perft tic_tac_toe 1",
    "ggp bench tic_tac_toe --seconds 0.01 --player mcts",
    "ggp solve maze",
    "gamemaster match tic_tac_toe legal random",
    "gamemaster tournament --games tic_tac_toe --players legal random --rounds 1 --sprt --out {folder}",
    "gamemaster report {folder}",
]


def python_names():
    """Each public name with its attributes, and each function with its parameters, their places and their defaults."""
    for package in (ggp, gamemaster):
        for name in package.__all__:
            path = f"{package.__name__}.{name}"
            yield path
            value = getattr(package, name)
            members = {path: value} if inspect.isfunction(value) else {}
            if inspect.isclass(value):
                fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
                own = {x: getattr(value, x, None) for x in [*vars(value), *fields] if not x.startswith("_")}
                yield from (f"{path}.{x}" for x in own)
                members = {f"{path}.{x}": member for x, member in own.items() if inspect.isfunction(member)}
            for member_path, function in members.items():
                for place, parameter in enumerate(inspect.signature(function).parameters.values()):
                    where = "by name" if parameter.kind == parameter.KEYWORD_ONLY else f"at {place}"
                    default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
                    yield f"{member_path}({parameter.name}{default} {where})"
    yield from (f"game.{name}" for name in vars(ggp.load("tic_tac_toe", "prover")) if not name.startswith("_"))


def flags():
    for name, command in COMMANDS.items():
        for subcommand in re.findall(r"(?m)^    (\w+)", _output_of(command, "--help")):
            for flag in set(re.findall(r"--[a-z-]+", _output_of(command, f"{subcommand} --help"))):
                yield f"{name} {subcommand} {flag}"


def json_keys():
    with tempfile.TemporaryDirectory() as folder:
        for call in CALLS:
            name, _, arguments = call.partition(" ")
            content = json.loads(_output_of(COMMANDS[name], f"{arguments} --json", folder=folder))
            yield from (f"{name} {arguments.split()[0]}: {key}" for key in _keys_in(content))


def _keys_in(content):
    if isinstance(content, list) and content:
        yield from _keys_in(content[0])
    for key, value in content.items() if isinstance(content, dict) else ():
        yield key
        yield from (f"{key}.{inner}" for inner in _keys_in(value))


def _output_of(command, arguments, **values):
    with contextlib.redirect_stdout(output := io.StringIO()), contextlib.suppress(SystemExit):
        command([word.format(**values) for word in arguments.split()])
    return output.getvalue()
