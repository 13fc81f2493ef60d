"""Random play in search of the faults that no static check can see, and for a profile of the game."""

import functools
import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ggp.authoring.explain import explain
from ggp.authoring.knowledge import History, find_blind_spots
from ggp.authoring.overflow import CounterWatch, find_overflow
from ggp.core import batch as batches
from ggp.core.engine import Facts
from ggp.core.game import Game, engine_of, goal_flaw, joint_text, traits_of
from ggp.core.profile import several_choose, usual_sum
from ggp.core.source import Position, Problem
from ggp.core.traits import CHANCE
from ggp.gdl.rules import BASE, GOAL, INPUT, LEGAL, TERMINAL, Relation, written_name
from ggp.gdl.stops import raise_if_stopped
from ggp.gdl.terms import Expr, args_of, may_unify, name_of, to_text
from ggp.reasoner.game import prover_of, rules_of
from ggp.runtime.arrays import IntTable
from ggp.runtime.limit import UNLIMITED
from ggp.wording import printable

_MAX_PLAYOUTS = 50_000
_REPLAYS = 64  # So many playouts are looked at state by state.
_HIDDEN_REPLAYS = 512  # More are needed here, since a fault shows only in two that a role cannot tell apart.
_MOST_SEARCHES = 8  # The cause of each kind of lost number is looked for so many times.
_OVERTIME_SECONDS = 10  # A batch that has begun may run over by so much.
_LONG_GAME = 500  # A game with more steps gets no overtime, since it may never end.
_MOST_CUT_OFF = 512  # Playouts that are cut off are slow, and more of them would hardly show anything new.
_QUICK_REPLAY = 100  # A replay that has begun takes so many steps, whatever the time.
_NOT_PLAYED = -1


class RandomProfile(NamedTuple):
    """What random play has seen of a game, and which of that is proven. Goals and depths are of playouts that ended."""

    playouts: int
    cut_off: int
    """The playouts that had not ended at the limit of steps."""
    simultaneous: bool
    zero_sum: bool
    min_depth: int | None
    mean_depth: float | None
    max_depth: int | None
    branching: float
    """The mean number of joint moves in a state."""
    chance: bool
    hidden_information: bool
    turn_taking_proven: bool = False
    zero_sum_proven: bool = False


def play_at_random(game: Game, seconds: float) -> tuple[list[Problem], RandomProfile | None, list[History]]:
    """The faults that show in random play, a profile, and some of the games.

    Each kind of fault is reported once, with the shortest line found. No profile if no playout ended in time.
    """
    tester = _Tester(game)
    suspects, samples = tester.play(seconds)
    for line in suspects:
        tester.replay(line)
    deadline = time.perf_counter() + seconds / 2
    if tester.unfinished:
        tester.replay(tester.unfinished, deadline)
    for line in samples:
        if time.perf_counter() < deadline:
            tester.replay(line, deadline)
    if traits_of(game).has_hidden_information:
        tester.check_knowledge(samples, time.perf_counter() + seconds / 2)
    return sorted(problem for _, problem in tester.faults.values()), tester.profile(), samples


class _Tester:
    """Plays a game at random, replays some of the playouts state by state, and collects the faults."""

    def __init__(self, game: Game) -> None:
        self.faults: dict[tuple[object, ...], tuple[int, Problem]] = {}
        self.unfinished: History = []
        """A playout that was cut off, or that was still going on when the time was up."""
        self._cut_off = 0
        self._game = game
        self._engine = engine_of(game)
        self._sheet = rules_of(game)
        self._holds = functools.partial(prover_of(game).holds, self._engine.initial)
        self._players = self._engine.traits.seats
        self._depths: list[int] = []
        self._goals = np.zeros((0, len(self._players)), np.int32)  # [playout, player], of those that reached an end.
        self._legal_counts: list[list[int]] = []  # [state, role], of the states that were replayed.
        self._counters = CounterWatch(self._engine.initial)
        self._searches = Counter[str]()
        self._show = self._sheet.notation.show
        self._replays = _HIDDEN_REPLAYS if self._sheet.has_hidden_information else _REPLAYS

    def play(self, seconds: float) -> tuple[list[History], list[History]]:
        """Play at random. Returns the shortest playout with each kind of ending, and a sample of all playouts."""
        engine = self._engine
        size = self._engine.search_batch
        batch = batches.new_batch(size, len(engine.roles), trail_plies=batches.MAX_PLIES)
        simulator = engine.simulator(0)
        simulator.start_from(engine.pack([engine.initial]))
        shortest: dict[object, History] = {}
        samples: list[History] = []
        deadline = time.perf_counter() + seconds
        late_moves = batch.trails[:, _LONG_GAME, 0]

        def is_overdue() -> bool:
            overtime = time.perf_counter() - deadline
            return overtime > _OVERTIME_SECONDS or (overtime > 0 and bool((late_moves != _NOT_PLAYED).any()))

        while len(self._depths) < _MAX_PLAYOUTS and self._cut_off < _MOST_CUT_OFF:
            if time.perf_counter() > deadline and (self._depths or self._cut_off):
                break
            late_moves[:] = _NOT_PLAYED
            if not simulator.run(batch, size, UNLIMITED.or_when(is_overdue)):
                long = np.flatnonzero(late_moves != _NOT_PLAYED)
                if len(long) and not (self._depths or self._cut_off):
                    self._note_unfinished(batch.trails[long[0], :_LONG_GAME], ", and no playout ended in time")
                break
            is_cut = batch.endings == batches.CUT_OFF
            if is_cut.any() and not self._cut_off:
                self._note_unfinished(batch.trails[is_cut.argmax()])
            self._cut_off += int(is_cut.sum())
            self._depths += batch.plies[~is_cut].tolist()
            ended = batch.goals[batch.endings == batches.TERMINAL]
            self._goals = np.concatenate([self._goals, ended[:, self._players]])
            for playout in range(min(size, self._replays - len(samples))):
                plies = _LONG_GAME if is_cut[playout] else batch.plies[playout]
                samples.append(self._moves(batch.trails[playout, :plies]))
            odd_goals = (batch.goals < 0) | (batch.goals > 100)
            kinds = np.column_stack([batch.endings, np.minimum(batch.goal_counts, 2), odd_goals])
            for playout, kind in enumerate(map(tuple, kinds.tolist())):
                if not is_cut[playout] and (kind not in shortest or batch.plies[playout] < len(shortest[kind])):
                    shortest[kind] = self._moves(batch.trails[playout, : batch.plies[playout]])
        return list(shortest.values()), samples

    def replay(self, line: History, deadline: float = math.inf) -> None:
        """Look for faults in each state of a playout."""
        state = self._engine.initial
        seen: dict[Facts, int] = {}
        for ply in range(len(line) + 1):
            if ply >= _QUICK_REPLAY and time.perf_counter() > deadline:
                return
            if self._sheet.can_be_stopped:
                raise_if_stopped(self._engine.legal(state)[0])
            if state in seen:
                again = f"the state after move {seen[state]} comes again" if seen[state] else "the start comes again"
                self._report(TERMINAL, None, f"the game can go on for ever: {again}", line, ply)
            seen[state] = ply
            self._check_base(state, line, ply)
            if self._engine.is_terminal(state):
                self._check_goals(state, line)
                if not ply:
                    self._note_early_end()
                return
            self._check_moves(state, line, ply)
            if ply < len(line):
                before = state
                state = self._engine.advance(state, line[ply])
                self._check_counters(before, state, line, ply)

    def check_knowledge(self, lines: Sequence[History], deadline: float) -> None:
        for role, move, line, other in find_blind_spots(self._engine, self._players, lines, deadline):
            alike = f"it looks the same to {role} after {printable(' '.join(map(joint_text, other)), 500)}"
            message = f"{role} cannot tell from its percepts that {move} is legal: {alike}, where it is not"
            self._report(LEGAL, role, message, line, len(line), kind="knowledge")

    def profile(self) -> RandomProfile | None:
        depths = self._depths
        playouts = len(depths) + self._cut_off
        if not playouts:
            return None
        counts = np.array(self._legal_counts, np.int32).reshape(-1, len(self._game.roles))
        return RandomProfile(
            playouts=playouts,
            cut_off=self._cut_off,
            simultaneous=bool(several_choose(counts[:, self._players]).any()),
            zero_sum=usual_sum(self._goals) is not None,
            min_depth=min(depths, default=None),
            mean_depth=sum(depths) / len(depths) if depths else None,
            max_depth=max(depths, default=None),
            branching=float(counts.prod(axis=1, dtype=float).sum()) / max(1, len(counts)),
            chance=CHANCE in self._game.roles,
            hidden_information=self._sheet.has_hidden_information,
        )

    def _note_unfinished(self, trail: IntTable, remark: str = "") -> None:
        line = self._moves(trail)
        self.unfinished = line
        message = f"the game may never end: it is not over after {len(line):,} moves{remark}"
        self._report(TERMINAL, None, message, line, len(line))

    def _note_early_end(self) -> None:
        proof = explain(self._game, self._game.initial, "terminal", depth=1).steps
        cause = f", since {' and '.join(step.sentence for step in proof[1:])}" if proof[1:] else ""
        rule = next(rule for rule in self._sheet.definitions[TERMINAL] if rule.position.line == proof[0].line)
        message = f"the game is over before its first move{printable(cause)}{' holds' if cause else ''}"
        self._report(TERMINAL, None, message, [], 0, kind="at once", position=rule.position)

    def _moves(self, trail: IntTable) -> History:
        return [tuple(map(self._engine.move_text, joint)) for joint in trail.tolist()]

    def _check_goals(self, state: Facts, line: History) -> None:
        for role, goals in zip(self._game.roles, self._engine.goal_values(state), strict=True):
            if not goals and role != CHANCE:
                self._check_tables(state, (), ("goal", role, "?value"), f"{role} has no goal", line, len(line))
            flaw = goal_flaw(role, goals)
            if flaw:
                self._report(GOAL, role, f"in a terminal state {flaw}", line, len(line), kind=bool(goals))
            for goal in set(goals) - set(range(101)):
                self._report(GOAL, role, f"{role} gets the goal {goal}, outside 0 to 100", line, len(line), "range")

    def _check_counters(self, before: Facts, after: Facts, line: History, ply: int) -> None:
        """Look into the counters that a step has lost. One may well end with the game, and is then no fault."""
        for counter in self._counters.lost(before, after):
            if not self._engine.is_terminal(after):
                loss = f"the last move leaves no {self._show(to_text(counter))}"
                self._check_tables(before, line[ply], ("next", counter), loss, line, ply + 1)

    def _check_tables(
        self, state: Facts, moves: Sequence[str], missing: Expr, loss: str, line: History, plies: int
    ) -> None:
        """Report the table of numbers that is to blame for a missing sentence, if there is one."""
        kind = name_of(args_of(missing)[0])
        self._searches[kind] += 1
        found = find_overflow(self._game, state, moves, missing) if self._searches[kind] <= _MOST_SEARCHES else None
        if found:
            relation = found.literal.relation
            table = f"{self._show(written_name(relation))}, from line {self._sheet.position_of(relation).line},"
            message = f"{table} has run out of numbers: {self._show(found.question)} has no result, so {loss}"
            self._report(relation, None, message, line, plies, position=found.literal.position)

    def _check_moves(self, state: Facts, line: History, ply: int) -> None:
        legal = self._engine.legal(state)
        self._legal_counts.append(list(map(len, legal)))
        for role, moves in zip(self._game.roles, legal, strict=True):
            if not moves:
                self._report(LEGAL, role, f"dead end: {role} has no legal move, but the game is not over", line, ply)
            for move in self._unlisted(INPUT, moves, role):
                name = "action" if self._sheet.notation.has_operations else "input"
                self._report(
                    INPUT, None, f"{name} does not list {self._show(move)}, which is legal for {role}", line, ply
                )

    def _check_base(self, state: Facts, line: History, ply: int) -> None:
        for fact in self._unlisted(BASE, sorted(state)):
            self._report(BASE, None, f"base does not list {self._show(fact)}, which can be true", line, ply)

    def _unlisted(self, relation: Relation, terms: Sequence[str], *role: str) -> Iterator[str]:
        """The terms that `base` or `input` leaves out, if the rules have that relation."""
        if relation in self._sheet.definitions:
            yield from (term for term in terms if not self._holds(relation, (*role, term)))

    def _report(
        self,
        relation: Relation,
        role: str | None,
        message: str,
        line: History,
        plies: int,
        kind: object = None,
        position: Position | None = None,
    ) -> None:
        """Keep a fault, unless one of its kind is known from a line that is no longer."""
        key = (relation, role, kind)
        if key not in self.faults or plies < self.faults[key][0]:
            moves = " ".join(map(joint_text, line[:plies]))
            self.faults[key] = plies, Problem(position or self._position(relation, role), "warning", message, moves)

    def _position(self, relation: Relation, role: str | None) -> Position:
        for rule in self._sheet.definitions.get(relation, ()):
            if role is None or may_unify(role, args_of(rule.head)[0]) or to_text(args_of(rule.head)[0]) == role:
                return rule.position
        return self._sheet.position_of(relation)
