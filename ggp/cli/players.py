"""`ggp players`."""

import dataclasses
import inspect

from ggp.cli.shell import DONE, Arguments, print_json
from ggp.errors import GGPError, UsageError
from ggp.hosting.factories import BuiltInFactory, ClassFactory, entry_points
from ggp.hosting.options import option_parameters
from ggp.hosting.spec import parse_player
from ggp.players.registry import BUILT_IN
from ggp.runtime.settings import fields_of, meaning, type_name, wanted
from ggp.wording import printable


@dataclasses.dataclass
class _Option:
    name: str
    type: str
    allowed: str
    default: object
    meaning: str


@dataclasses.dataclass
class _Description:
    name: str
    summary: str
    options: list[_Option]


def list_players(arguments: Arguments) -> int:
    """Run `ggp players`."""
    installed = [name for name in entry_points() if name.lower() not in BUILT_IN]
    players = [_described(name, is_named=bool(arguments.names)) for name in arguments.names or [*BUILT_IN, *installed]]
    if arguments.json:
        print_json({"players": list(map(dataclasses.asdict, players))})
        return DONE
    for player in players:
        _print_player(player)
    print("Options follow a colon, as in mcts:c=30,urgency=false. One with no default is off, or chosen for the game.")
    return DONE


def _print_player(player: _Description) -> None:
    print(printable(f"{player.name}: {player.summary}", 500))
    settings = [f"{option.name}={_shown(option.default)}" for option in player.options]
    width = max(map(len, settings), default=0)
    for setting, option in zip(settings, player.options, strict=True):
        explanation = f"{option.meaning} ({option.allowed})".lstrip()
        print(printable(f"  {setting:{width}}  {explanation}", 500))
    print()


def _described(name: str, is_named: bool) -> _Description:
    factory = parse_player(name).source
    if isinstance(factory, BuiltInFactory):
        listing = BUILT_IN[factory.name]
        defaults = dataclasses.asdict(listing.options())
        hints = fields_of(listing.options)
        options = [
            _Option(key, type_name(hint), wanted(hint), defaults[key], meaning(hint)) for key, hint in hints.items()
        ]
        return _Description(factory.name, listing.summary, options)
    if not isinstance(factory, ClassFactory):
        raise UsageError(f"{printable(name)} is a remote player, which takes no options")
    try:
        player_class = factory.player_class()
    except GGPError as failure:
        if is_named:
            raise
        return _Description(name, str(failure), [])  # One broken package must not hide the rest.
    options = list(map(_own_option, option_parameters(player_class).values()))
    summary = inspect.cleandoc(player_class.__doc__ or "").partition("\n")[0]
    return _Description(name, summary, options)


def _own_option(parameter: inspect.Parameter) -> _Option:
    hint = parameter.annotation
    default = parameter.default
    kind = type_name(hint) if hint else "any"
    allowed = wanted(hint) if hint else "any value"
    if default is parameter.empty:
        return _Option(parameter.name, kind, allowed, None, "It must be given")
    shown = default if isinstance(default, str | int | float | None) else repr(default)
    return _Option(parameter.name, kind, allowed, shown, "")


def _shown(default: object) -> str:
    if isinstance(default, bool):
        return str(default).lower()
    if isinstance(default, float):
        return f"{default:g}"
    return "" if default is None else str(default)
