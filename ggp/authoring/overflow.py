"""Tables of numbers that run out. GDL has no arithmetic, so a sum that is too large simply has no result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ggp.authoring.explain import Explainer, Stop
from ggp.core.engine import Facts, goal_value
from ggp.core.game import Game
from ggp.core.terms import parts_of, rename
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import Literal, is_helper
from ggp.gdl.terms import Expr, is_variable, to_text
from ggp.reasoner.game import rules_of

_MOST_STOPS = 60


class Overflow(NamedTuple):
    """A condition that looks up some numbers in a static relation, and finds no result."""

    literal: Literal
    question: str


class Counters:
    """The facts that keep a number for each of some fixed places, such as `(pit 5 3)`."""

    def __init__(self, initial: Facts) -> None:
        self._initial = initial
        self._moving: set[str] = set()

    def lost(self, before: Facts, after: Facts) -> Iterator[Expr]:
        """Such as `(pit 5 ?number)`. The 9 of `(alien 5 9)` is a coordinate, which shows once a new place turns up."""
        for name in sorted({counter[0] for counter in map(_counter_in, before - after) if counter} - self._moving):
            begun, had, kept = (_counters(name, state) for state in (self._initial, before, after))
            if not set(kept) <= set(begun) or len(set(begun)) < len(begun):
                self._moving.add(name)
            else:
                yield from ((*counter, "?number") for counter in had if counter not in kept)


def _counters(name: str, state: Facts) -> list[tuple[str, ...]]:
    return sorted(counter for counter in map(_counter_in, state) if counter and counter[0] == name)


def _counter_in(fact: str) -> tuple[str, ...] | None:
    *counter, last = parts_of(fact)
    return tuple(counter) if counter and goal_value(last) is not None and "(" not in fact[1:] else None


def find_overflow(game: Game, state: Facts, moves: Sequence[str], missing: Expr) -> Overflow | None:
    """The table that is to blame for a sentence that does not hold, if there is one."""
    explainer = Explainer(game, state, moves)
    seen = set[str]()
    stops = list(explainer.dead_ends(Literal(missing), {}))
    for stop in stops:
        if len(seen) > _MOST_STOPS:
            break
        literal = stop.literal
        if literal and literal.binds and (text := _text(literal, stop)) not in seen:
            seen.add(text)
            if _has_run_out(game, explainer, stop, literal):
                return Overflow(literal, rename(str(literal), stop.values))
            stops += explainer.dead_ends(literal, stop.values)
    return None


def _text(literal: Literal, stop: Stop) -> str:
    return rename(to_text(literal.atom), stop.values)


def _has_run_out(game: Game, explainer: Explainer, stop: Stop, literal: Literal) -> bool:
    """It is asked for one number, given others, and would give one if any of those were smaller."""
    if rules_of(game).dependencies.level(literal.relation) > Level.STATIC or is_helper(literal.relation):
        return False
    args = [rename(to_text(arg), stop.values) for arg in literal.args]
    numbers = {place: number for place, arg in enumerate(args) if (number := goal_value(arg)) is not None}
    results = list(filter(is_variable, args))
    if len(results) != 1 or not numbers or len(numbers) + 1 != len(args):
        return False

    def has_a_result(place: int, number: int) -> bool:
        smaller = Literal((literal.relation[0], *args[:place], str(number), *args[place + 1 :]))
        return any(goal_value(found[results[0]]) is not None for found in explainer.solve([smaller], {}))

    return any(has_a_result(at, less) for at, number in numbers.items() for less in range(max(0, number - 20), number))
