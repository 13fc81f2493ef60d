"""Openings: joint moves that are made before the players choose any. An opening never ends the game."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from ggp import Game, State, UsageError
from ggp.core.batch import MAX_PLIES
from ggp.core.game import JointMove, joint_moves_in, legal_moves, steps_along
from ggp.wording import printable

Opening: TypeAlias = tuple[JointMove, ...]
OpeningLike: TypeAlias = str | Sequence[str | Sequence[str]]
"""KIF text, or a list of joint moves."""

_SPARE_TRIES = 2000


def read_opening(game: Game, written: OpeningLike) -> Opening:
    """An opening that a user has given. Raises an error if a move is not legal, or play cannot go on after it."""
    if not isinstance(written, Sequence) or not all(isinstance(joint, Sequence) for joint in written):
        raise UsageError(f"an opening is a text or a list of joint moves, not {printable(repr(written), 60)}")
    moves = joint_moves_in(game, written)
    if len(moves) >= MAX_PLIES:
        raise UsageError(
            f"an opening of {len(moves):,} steps leaves nothing to play: a match has at most {MAX_PLIES:,}"
        )
    steps = list(steps_along(game, moves))
    if steps and not _goes_on(game, steps[-1][1]):
        raise UsageError("these moves end the game, and leave nothing to play")
    return tuple(joint for joint, _ in steps)


def random_opening(game: Game, length: int, seed: str, index: int) -> Opening | None:
    """The opening with this index in a seeded random order. None if none of that length was found.

    The index has a digit for each choice, which picks from the moves in a shuffled order. So each opening is as likely
    as in random play, but none comes again while there are others.
    """
    if not _goes_on(game, game.initial):
        return None if length else ()
    line = list[JointMove]()
    stack = [(game.initial, _choices(game, game.initial, seed, index))]
    for _ in range(length + _SPARE_TRIES):
        if len(line) == length or not stack:
            break
        state, choices = stack[-1]
        choice = next(choices, None)
        if not choice:
            del stack[-1:]
            del line[-1:]
            continue
        joint, rest_of_index = choice
        following = game.next(state, joint)
        if _goes_on(game, following):
            line.append(joint)
            stack.append((following, _choices(game, following, f"{seed} {line}", rest_of_index)))
    return tuple(line) if len(line) == length else None


def _choices(game: Game, state: State, seed: str, index: int) -> Iterator[tuple[JointMove, int]]:
    """Each joint move with the rest of the index, from the one that the index picks."""
    rng = random.Random(seed)
    shuffled = [rng.sample(own, len(own)) for own in legal_moves(game, state)]
    count = math.prod(map(len, shuffled))
    for number in range(index, index + count):
        joint = []
        shift = 0
        for own in shuffled:
            number, digit = divmod(number, len(own))
            shift += digit
            joint.append(own[shift % len(own)])  # Without the shift, later roles would seldom vary.
        yield tuple(joint), index // count


def _goes_on(game: Game, state: State) -> bool:
    return not game.is_terminal(state) and all(legal_moves(game, state))
