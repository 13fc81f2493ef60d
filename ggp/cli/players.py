"""`ggp players`."""

import dataclasses
import inspect
from typing import Any, NamedTuple

from ggp.cli.shell import DONE, Arguments, print_json
from ggp.errors import GGPError, UsageError
from ggp.hosting.factories import BuiltInFactory, ClassFactory, entry_points
from ggp.hosting.options import option_parameters
from ggp.hosting.spec import parse_player
from ggp.players.registry import BUILT_IN
from ggp.runtime.settings import fields_of, meaning, type_name, wanted
from ggp.wording import printable


class _Option(NamedTuple):
    name: str
    type: str
    allowed: str
    default: object
    meaning: str


def list_players(arguments: Arguments) -> int:
    """Run `ggp players`."""
    installed = [name for name in entry_points() if name.lower() not in BUILT_IN]
    players = [_described(name, is_named=bool(arguments.names)) for name in arguments.names or [*BUILT_IN, *installed]]
    if arguments.json:
        print_json({"players": [x | {"options": [option._asdict() for option in x["options"]]} for x in players]})
        return DONE
    for player in players:
        print(printable(f"{player['name']}: {player['summary']}", 500))
        rows = [(f"{x.name}={_shown(x.default)}", x.meaning, x.allowed) for x in player["options"]]
        width = max((len(row[0]) for row in rows), default=0)
        for setting, sense, kind in rows:
            print(printable(f"  {setting:{width}}  {sense}{sense and ' '}({kind})", 500))
        print()
    print("Options follow a colon, as in mcts:c=30,urgency=false. One with no default is off, or chosen for the game.")
    return DONE


def _described(name: str, is_named: bool) -> dict[str, Any]:
    factory = parse_player(name).source
    if isinstance(factory, BuiltInFactory):
        listing = BUILT_IN[factory.name]
        defaults = dataclasses.asdict(listing.options())
        hints = fields_of(listing.options)
        options = [
            _Option(key, type_name(hint), wanted(hint), defaults[key], meaning(hint)) for key, hint in hints.items()
        ]
        return {"name": factory.name, "summary": listing.summary, "options": options}
    if not isinstance(factory, ClassFactory):
        raise UsageError(f"{printable(name)} is a remote player, which takes no options")
    try:
        player_class = factory.player_class()
    except GGPError as failure:
        if is_named:
            raise
        return {"name": name, "summary": str(failure), "options": []}  # One broken package must not hide the rest.
    options = list(map(_own_option, option_parameters(player_class).values()))
    return {
        "name": name,
        "summary": inspect.cleandoc(player_class.__doc__ or "").partition("\n")[0],
        "options": options,
    }


def _own_option(parameter: inspect.Parameter) -> _Option:
    hint = parameter.annotation
    default = parameter.default
    kind, allowed = (type_name(hint), wanted(hint)) if hint else ("any", "any value")
    if default is parameter.empty:
        return _Option(parameter.name, kind, allowed, None, "It must be given")
    shown = default if isinstance(default, str | int | float | None) else repr(default)
    return _Option(parameter.name, kind, allowed, shown, "")


def _shown(default: object) -> str:
    if isinstance(default, bool):
        return str(default).lower()
    return "" if default is None else f"{default:g}" if isinstance(default, float) else str(default)
