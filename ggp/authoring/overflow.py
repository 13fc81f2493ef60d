"""Tables of numbers that run out. GDL has no arithmetic, so a sum that is too large simply has no result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ggp.authoring.explain import DeadEnd, Explainer
from ggp.core.engine import Facts, goal_value
from ggp.core.game import Game
from ggp.core.terms import parts_of, rename
from ggp.gdl.dependencies import Level
from ggp.gdl.rules import Literal, is_helper
from ggp.gdl.terms import Expr, is_variable, to_text
from ggp.reasoner.game import rules_of

_MOST_CONDITIONS = 60


class Overflow(NamedTuple):
    """A condition that looks up some numbers in a static relation, and finds no result."""

    literal: Literal
    question: str


class CounterWatch:
    """Notices the loss of a counter: a fact that keeps a number for a fixed place, such as `(pit 5 3)`."""

    def __init__(self, initial: Facts) -> None:
        self._initial = initial
        self._moving: set[str] = set()

    def lost(self, before: Facts, after: Facts) -> Iterator[Expr]:
        """The counters that a step has lost, as patterns such as `(pit 5 ?number)`.

        A fact such as `(alien 5 9)` is no counter. That shows once it turns up in a new place, and it is then ignored.
        """
        for name in sorted({counter[0] for counter in map(_counter_in, before - after) if counter} - self._moving):
            begun, had, kept = (_counters(name, state) for state in (self._initial, before, after))
            if not {*had, *kept} <= set(begun) or len(set(begun)) < len(begun):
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
    dead_ends = list(explainer.dead_ends(Literal(missing), {}))
    for dead_end in dead_ends:
        if len(seen) > _MOST_CONDITIONS:
            break
        literal = dead_end.literal
        if literal and literal.binds and _text(literal, dead_end) not in seen:
            seen.add(_text(literal, dead_end))
            if _has_run_out(game, explainer, dead_end, literal):
                return Overflow(literal, rename(str(literal), dead_end.values))
            dead_ends += explainer.dead_ends(literal, dead_end.values)
    return None


def _text(literal: Literal, dead_end: DeadEnd) -> str:
    return rename(to_text(literal.atom), dead_end.values)


def _has_run_out(game: Game, explainer: Explainer, dead_end: DeadEnd, literal: Literal) -> bool:
    """Whether a static table is asked for a number, and would give one if an argument were smaller."""
    if rules_of(game).dependencies.level(literal.relation) > Level.STATIC or is_helper(literal.relation):
        return False
    args = [rename(to_text(arg), dead_end.values) for arg in literal.args]
    numbers = {place: number for place, arg in enumerate(args) if (number := goal_value(arg)) is not None}
    results = list(filter(is_variable, args))
    if len(results) != 1 or not numbers or len(numbers) + 1 != len(args):
        return False

    def has_a_result(place: int, number: int) -> bool:
        smaller = Literal((literal.relation[0], *args[:place], str(number), *args[place + 1 :]))
        return any(goal_value(found[results[0]]) is not None for found in explainer.solve([smaller], {}))

    return any(has_a_result(at, less) for at, number in numbers.items() for less in range(max(0, number - 20), number))
