"""A game without its blunders, for playouts and trees that see one or two moves ahead without looking.

To *win* is to end the game with one's highest goal, and the others' lowest. Putting the rules for `next`, with one move
fixed, into those for the end gives a wire "this move wins". Doing so again gives "this move lets another role win".
Then a role that can win has no other moves, and one that can avoid a loss does. Only moves that are no better than
some other are left out, so in a *duel* of two players with a fixed sum, a proof in this game holds in the real one.
Elsewhere it matters which of its equal moves a role makes, so a search sees all of them.

These are known as decisive and anti-decisive moves.
"""

from typing import NamedTuple

import numpy as np

from ggp.core.engine import Tactics
from ggp.core.propnet import FALSE, FEEDBACK, Propnet
from ggp.core.replies import Replies
from ggp.reasoner.backends.tape import Tape
from ggp.reasoner.compiler.builder import AigBuilder, TooComplex
from ggp.reasoner.compiler.compiled_game import CompiledGame
from ggp.reasoner.compiler.layout import lay_out
from ggp.reasoner.compiler.modes import ModeSchedule, plan_turns
from ggp.reasoner.compiler.replies import possible_replies, remembering, replying, with_a_memory
from ggp.runtime.arrays import Ints, IntTable

_MOST_GAME_GATES = 120_000
_MOST_GATES = 600_000
_FEW_GATES = 100
_MOST_SPLITS = 20


class _TurnCircuit(NamedTuple):
    """A mode, copied into a builder."""

    builder: AigBuilder
    terminal: Ints
    legal: Ints
    next: Ints
    moves: dict[int, Ints]
    """The possible moves of each player that may have a choice."""
    alone: dict[int, int]
    """For each of those players, the wire that says that every other role has just one move."""

    def after_each_move(self, role: int, source: Propnet, wire: int) -> Ints:
        """Whether a wire of the source holds in the next state. False where that depends on another role's choice."""
        (later,) = self.builder.copy(source, np.array([wire], np.int32), self.next).tolist()
        answers = self.builder.after_each_move(later, self.moves[role], self.legal, assumed=int(self.terminal[0]) ^ 1)
        return self.builder.and2(answers, self.alone[role])


def without_blunders(compiled: CompiledGame, tactics: Tactics, most_work: float) -> tuple[Tape, ModeSchedule] | None:
    """A tape whose playouts follow some tactics. None if that takes over `most_work` gates."""
    players, depth, is_duel, replies = tactics
    if compiled.propnet.gate_count > _MOST_GAME_GATES:
        return None
    replies = replies and possible_replies(replies)
    whole, trace = with_a_memory(compiled.propnet, compiled.trace, replies) if replies else compiled[:2]
    modes, schedule = plan_turns(whole, trace)
    try:
        turns = [_turn(mode, players, most_work / len(modes)) for mode in modes]
        sensible = (
            _sensible_moves(turns, _endings(whole, compiled.tape.goals, players), depth, is_duel) if depth else None
        )
        sensible = sensible or [turn.legal for turn in turns]
        tactical = [_playing(turn, own, replies) for turn, own in zip(turns, sensible, strict=True)]
    except TooComplex:
        return None
    possible = [turn.legal for turn in turns]
    listed = possible if not is_duel else sensible if replies else None
    return lay_out(whole, tactical, compiled.tape.goals, possible=possible, listed=listed), schedule


def _sensible_moves(turns: list[_TurnCircuit], endings: Propnet, depth: int, is_duel: bool) -> list[Ints]:
    """For each turn, the wires of the moves that are no blunders."""
    wins = [{role: _winning_moves(turn, role, endings) for role in turn.moves} for turn in turns]
    threats = [_threats(turn, own, endings) for turn, own in zip(turns, wins, strict=True)]
    return [
        _filtered(turn, own, threats[(number + 1) % len(turns)] if depth > 1 else None, is_duel)
        for number, (turn, own) in enumerate(zip(turns, wins, strict=True))
    ]


def _playing(turn: _TurnCircuit, allowed: Ints, replies: Replies | None) -> Propnet:
    """The propnet of a turn whose playouts choose among the allowed moves."""
    builder = turn.builder
    legal = allowed.copy()
    if replies:
        for role, moves in turn.moves.items():
            legal[moves] = replying(builder, role, moves, allowed[moves], replies)
    successors = remembering(builder, turn.next, turn.legal, replies) if replies else turn.next
    return builder.propnet(terminal=turn.terminal, legal=legal, next=successors)


def _simple_ends(whole: Propnet) -> Ints:
    """The ways in which the game ends, but for those like "no move is legal", which need much of `legal` to tell."""
    ends = []
    unsplit = [int(whole.terminal[0])]
    legal = whole.cone(whole.legal)
    for _ in range(_MOST_SPLITS):
        if not unsplit:
            break
        wire = unsplit.pop()
        if np.isin(whole.cone(np.array([wire], np.int32)), legal).sum() <= max(_FEW_GATES, len(legal) // 4):
            ends.append(wire)
        elif wire & 1 and whole.right[wire >> 1] != FEEDBACK:
            unsplit += [whole.left[wire >> 1] ^ 1, whole.right[wire >> 1] ^ 1]
    return np.array(ends, np.int32)


def _endings(whole: Propnet, listed_goals: IntTable, players: list[int]) -> Propnet:
    """A propnet whose probes say of each role that it has won."""
    (owners, values) = listed_goals.T
    builder = AigBuilder(whole, 2 * whole.gate_count + 100 * len(values) + 100, np.inf)
    terminal = builder.or_all(builder.copy(whole, _simple_ends(whole), builder.facts))
    goals = builder.copy(whole, whole.goals, builder.facts)
    won = np.full(len(whole.first_move) - 1, FALSE, np.int32)
    goals_of = {role: values[owners == role] for role in players}
    ranges = {role: (own.min(), own.max(initial=0)) for role, own in goals_of.items() if len(own)}
    above_lowest = {role: builder.or_all(goals[(owners == role) & (values > low)]) for role, (low, _) in ranges.items()}
    for role, (_, high) in ranges.items():
        is_top = builder.or_all(goals[(owners == role) & (values == high)])
        flaws = [terminal ^ 1, is_top ^ 1, *(wire for other, wire in above_lowest.items() if other != role)]
        won[role] = builder.or_all(np.array(flaws, np.int32)) ^ 1
    return builder.propnet(probes=won)


def _turn(mode: Propnet, players: list[int], most_work: float) -> _TurnCircuit:
    builder = AigBuilder(mode, _MOST_GATES, most_work)
    terminal, legal, successors = (
        builder.copy(mode, wires, builder.facts) for wires in (mode.terminal, mode.legal, mode.next)
    )
    ranges = map(mode.moves_of, range(len(mode.first_move) - 1))
    possible = [own.start + np.flatnonzero(legal[own] != FALSE).astype(np.int32) for own in ranges]
    has_choice = np.array(
        [builder.or_all(builder.and2(legal[own], builder.any_before(legal[own]))) for own in possible], np.int32
    )
    moves = {role: possible[role] for role in players if len(possible[role]) > 1}
    is_stuck = np.array([builder.or_all(legal[own]) ^ 1 for own in possible], np.int32)
    alone = {role: builder.or_all(np.delete(builder.or2(has_choice, is_stuck), role)) ^ 1 for role in moves}
    return _TurnCircuit(builder, terminal, legal, successors, moves, alone)


def _winning_moves(turn: _TurnCircuit, role: int, endings: Propnet) -> Ints:
    return turn.builder.and2(turn.after_each_move(role, endings, endings.probes[role]), turn.legal[turn.moves[role]])


def _threats(turn: _TurnCircuit, wins: dict[int, Ints], endings: Propnet) -> Propnet:
    """A propnet whose probes say of each role that another has won, or can win now."""
    builder = turn.builder
    winning = builder.copy(endings, endings.probes, builder.facts)
    for role, wires in wins.items():
        winning[role] = builder.or2(winning[role], builder.and2(builder.or_all(wires), turn.terminal ^ 1))[0]
    return builder.propnet(
        probes=np.array([builder.or_all(np.delete(winning, role)) for role in range(len(winning))], np.int32)
    )


def _filtered(turn: _TurnCircuit, wins: dict[int, Ints], threats: Propnet | None, is_duel: bool) -> Ints:
    """The wires that allow only wins, or else safe moves, or else any."""
    builder = turn.builder
    legal = turn.legal.copy()
    for role, moves in turn.moves.items():
        own = turn.legal[moves]
        sensible = own
        if threats:
            safe = builder.and2(own, turn.after_each_move(role, threats, threats.probes[role]) ^ 1)
            # Where all moves lose a duel, one of them is enough to prove it.
            sensible = builder.preferring(safe, builder.and2(own, builder.any_before(own) ^ 1) if is_duel else own)
        legal[moves] = builder.preferring(wins[role], sensible)
    return legal
