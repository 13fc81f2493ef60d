"""States in which a translated sheet no longer says what its author's does, so that play must not go on.

It is all said in standard rules, which go wherever the game goes. Such a state is not terminal, and nor is any after
it. The only legal moves name the cause. So a playout that gets there is cut off, and `Game.next` raises an error.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ggp.core.terms import parts_of
from ggp.errors import LimitError
from ggp.gdl.nodes import Node, form, rule_of
from ggp.gdl.rules import BASE, INPUT, LEGAL, TERMINAL, relation_of
from ggp.gdl.shape import head_and_body

STOPPED = ("ggp_stopped", 0)
OUT_OF_RANGE = "ggp_out_of_range"
TWO_MOVERS = "ggp_two_movers"
TWO_GOALS = "ggp_two_goals"
_BY_CHANCE = "and Stanford's interpreter would choose by the order in which it keeps its facts"
_MESSAGES = {
    OUT_OF_RANGE: "a number in {0} has left the range from -{1} to {1}, which is the limit for this sheet",
    TWO_MOVERS: f"two roles are in control, {_BY_CHANCE}",
    TWO_GOALS: f"one rule gives a role two goals at the end, {_BY_CHANCE}",
}
_STOP = "ggp_stop"
RESERVED = (STOPPED[0], _STOP, *_MESSAGES)


class StopRule(NamedTuple):
    """A ground term that names a cause, and the conditions under which it stops the game."""

    cause: Node
    conditions: list[Node]


def with_stops(sentences: Sequence[Node], stops: Sequence[StopRule]) -> Iterator[Node]:
    """The sentences of a game that is stopped by any of these."""
    if not stops:
        yield from sentences
        return
    defined = set()
    for sentence in sentences:
        head, body = head_and_body(sentence)
        relation = relation_of(head.to_expr())
        defined.add(relation)
        goes_on = form(head.position, "not", STOPPED[0])
        yield rule_of(head, *body, goes_on) if relation in (LEGAL, TERMINAL) else sentence
    yield from (rule_of(form(cause.position, _STOP, cause), *conditions) for cause, conditions in stops)
    for cause in {stop.cause.to_expr(): stop.cause for stop in stops}.values():
        at = cause.position
        stop = form(at, _STOP, cause)
        is_role = form(at, "role", "?role")
        yield rule_of(stop, form(at, "true", cause))
        yield rule_of(form(at, STOPPED[0]), stop)
        yield rule_of(form(at, "next", cause), stop)
        yield rule_of(form(at, "legal", "?role", cause), is_role, stop)
        if BASE in defined:
            yield form(at, "base", cause)
        if INPUT in defined:
            yield rule_of(form(at, "input", "?role", cause), is_role)


def is_a_stop(move: str) -> bool:
    """Whether a legal move, or a fact, says that the game has been stopped."""
    return move.startswith(("ggp_", "(ggp_")) and parts_of(move)[0] in _MESSAGES


def raise_if_stopped(legal_moves: Iterable[str]) -> None:
    """Raises `LimitError` if these are the moves of a role in a state that has been stopped."""
    for name, *args in map(parts_of, filter(is_a_stop, legal_moves)):
        raise LimitError(_MESSAGES[name].format(*args))
