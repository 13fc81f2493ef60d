"""The players of a sweep: one for each combination of some options' values."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ggp import Player, UsageError
from ggp.hosting.options import join_options
from ggp.hosting.spec import Entrant, parse_player, with_options
from ggp.wording import describe_failure, printable

MAX_SETTINGS = 100


class Variant(NamedTuple):
    """The player with one setting, which is also its label."""

    entrant: Entrant
    values: dict[str, str]


def variants_of(player: str | Callable[..., Player], options: Mapping[str, Iterable[object]]) -> list[Variant]:
    """The player with each setting, in the order of the values. The last option changes fastest."""
    if not isinstance(options, Mapping) or not options:
        raise UsageError("a sweep needs at least one option to vary")
    grid = {name: _distinct(name, values) for name, values in options.items()}
    count = math.prod(map(len, grid.values()))
    if count > MAX_SETTINGS:
        raise UsageError(f"that is {count:,} settings, and the limit is {MAX_SETTINGS}")
    return [_variant(player, dict(zip(grid, values, strict=True))) for values in itertools.product(*grid.values())]


def _distinct(name: str, values: Iterable[object]) -> list[object]:
    listed = [] if isinstance(values, str) or not isinstance(values, Iterable) else values
    distinct = {_text(value): value for value in itertools.islice(listed, 100 * MAX_SETTINGS)}
    if not distinct:
        raise UsageError(f"the option {printable(name)} needs a list of values")
    return list(distinct.values())


def _variant(player: str | Callable[..., Player], values: Mapping[str, object]) -> Variant:
    texts = {name: _text(value) for name, value in values.items()}
    label = join_options(texts)
    if isinstance(player, str):
        entrant = with_options(player, texts)
    elif not callable(player):
        raise UsageError("the player of a sweep is a name or a class, since each setting needs an instance of its own")
    else:
        try:
            instance = player(**values)
        except Exception as failure:
            raise UsageError(f"the player could not be created with {label}: {describe_failure(failure)}") from failure
        entrant = parse_player(instance)
    return Variant(dataclasses.replace(entrant, label=label), texts)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
