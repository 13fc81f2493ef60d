"""Output that several commands share."""

import itertools
import logging
import textwrap
from collections.abc import Iterable, Sequence

from ggp.analysis.solution import MoveValue
from ggp.core.game import Game, JointMove, State, joint_text, legal_moves
from ggp.wording import printable

_PRINTED_PLIES = 8


def log_engine(game: Game) -> None:
    """Say which engine a game is on, and why."""
    logging.getLogger("ggp").info("Engine: the %s (%s)", game.engine, printable(game.engine_reason))


def by_role(roles: Sequence[str], values: Iterable[object], style: str = "", *, without: str = "") -> str:
    """One value for each role, as in `white 100, black 0`. `style` is a format for the values."""
    pairs = zip(roles, values, strict=True)
    return ", ".join(f"{printable(role)} {value:{style}}" for role, value in pairs if role != without)


def range_text(low: float, high: float, digits: int = 6) -> str:
    """Two bounds as `0 to 50`, or as one number where they meet."""
    return f"{low:.{digits}g}" if low == high else f"{low:.{digits}g} to {high:.{digits}g}"


def wrap_terms(terms: Iterable[str], width: int) -> list[str]:
    """Fill lines with terms, and break none of them."""
    unbreakable = " ".join(term.replace(" ", "\0") for term in terms)
    lines = textwrap.wrap(unbreakable, width, break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def print_choices(choices: Sequence[MoveValue], game: Game, state: State, most: int | None = None) -> None:
    """Print a table for each role, with the values of its `most` best moves."""
    width = max((len(printable(choice.move, 40)) for choice in choices), default=0)
    for role, group in itertools.groupby(choices, lambda choice: choice.role):
        own = list(group)
        print(f"\nMoves of {printable(role)}")
        print(f"  {'':{width}}  {_columns('Value', 'Margin', 'Bounds', 'Visits')}  Line")
        for choice in own[:most]:
            print(f"  {printable(choice.move, 40):{width}}  {_figures(choice)}  {_line_text(game, state, choice.line)}")
        if most and len(own) > most:
            print(f"  and {len(own) - most:,} more, which --json lists")


def _figures(choice: MoveValue) -> str:
    visits = f"{choice.visits:,}"
    if choice.is_exact:
        return _columns(f"={choice.value:.4g}", "", "", visits)
    bounds = range_text(*choice.bounds, digits=4)
    if choice.value is None:
        return _columns("", "", bounds, visits)
    return _columns(f"{choice.value:.1f}", f"{choice.margin:.1f}", bounds, visits)


def _columns(value: str, margin: str, bounds: str, visits: str) -> str:
    return f"{value:>6}  {margin:>6}  {bounds:>11}  {visits:>11}"


def _line_text(game: Game, state: State, line: Sequence[JointMove]) -> str:
    """The start of a line as `--after` takes it, without the moves of roles that only wait."""
    texts = []
    for joint in line[:_PRINTED_PLIES]:
        chosen = [move for move, own in zip(joint, legal_moves(game, state), strict=True) if len(own) > 1]
        texts.append(chosen[0] if len(chosen) == 1 else joint_text(joint))
        state = game.next(state, joint)
    if len(line) > _PRINTED_PLIES:
        texts.append("...")
    return printable(" ".join(texts), 400)
