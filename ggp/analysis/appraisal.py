"""From the trees that have searched a position to its analysis."""

import numpy as np

from ggp.analysis.choices import (
    Tables,
    led_by,
    move_bounds,
    move_value,
    move_worths,
    ranked,
    rounded_bounds,
    rounded_values,
    with_lines,
)
from ggp.analysis.solution import Analysis, MoveValue
from ggp.core.engine import Engine, Facts
from ggp.core.game import JointMove
from ggp.core.terms import Term
from ggp.reasoner.proving.endings import Endings
from ggp.search.exact.matrices import Values, best_replies, equilibria, expected
from ggp.search.exact.ranges import Mask, have_met, ranges_from
from ggp.search.mcts.reading import Reading

_DEVIATIONS = 2


def values_so_far(reading: Reading) -> Values | None:
    """What each move of a lone chooser seems to be worth, to compare with what it is worth later."""
    tables = reading.tables()
    return None if reading.chooser is None or tables is None else tables[0, ..., reading.chooser].ravel()


class Appraisal:
    """Reads an analysis off the trees: the values from the uniform search if there is one, the proofs from both."""

    def __init__(
        self,
        engine: Engine,
        endings: Endings,
        state: Facts,
        focused: Reading,
        uniform: Reading | None = None,
        halfway: Values | None = None,
        *,
        is_by_network: bool = False,
    ) -> None:
        self._roles = engine.roles
        self._endings = endings
        self._legal = engine.legal(state)
        self._choosers = [role for role in endings.players if len(self._legal[role]) > 1]
        self._focused = focused
        self._uniform = uniform if uniform and uniform.visits(0).any() else None
        self._halfway = halfway
        self._is_by_network = is_by_network
        self._tables = self._joint_tables()
        self._bounds = self._joint_bounds()

    def analysis(self, iterations: int, usual_sum: int | None) -> Analysis:
        """The analysis of the position.

        `usual_sum` is what the players' goals have added up to in random games, if that was always the same.
        """
        values, choices, exploitability = self._alone() if self._focused.chooser in self._choosers else self._together()
        if usual_sum is not None and not self._focused.is_solved:
            values = self._without_excess(values, usual_sum)
        bounds = rounded_bounds(self._bounds)
        return Analysis(
            values=rounded_values(values, bounds),
            is_exact=have_met(self._bounds[self._endings.players]),
            choices=choices,
            line=choices[0].line if choices else self._focused.line({}),
            iterations=iterations,
            bounds=bounds,
            exploitability=exploitability,
        )

    def _without_excess(self, values: Values, usual_sum: int) -> Values:
        """The values, lowered to the usual sum where a proof has raised one player's estimate to its low bound."""
        values = values.clip(*self._bounds.T)
        players = self._endings.players
        room = (values - self._bounds[:, 0])[players]
        excess = values[players].sum() - usual_sum
        if 0 < excess < room.sum() and any(values[role] == self._bounds[role, 0] for role in players):
            values[players] -= excess * room / room.sum()
        return values

    def _joint_tables(self) -> Tables | None:
        tables = self._focused.tables()
        if tables is None:
            return None
        others = self._uniform.tables() if self._uniform else None
        if others is not None:
            flags = self._prefers_focused()
            is_kept = flags.reshape(*tables.shape[1:-1], 1) if flags.ndim else flags
            tables[0] = np.where(is_kept, tables[0], others[0])
            tables[1] = np.maximum(tables[1], others[1])
            tables[2] = np.minimum(tables[2], others[2])
        return Tables(tables[:1].clip(tables[1], tables[2]), tables[1:2], tables[2:])

    def _prefers_focused(self) -> Mask:
        """For each move of a lone chooser, whether the focused search knows it better. Otherwise one flag for all."""
        if self._focused.chooser is None:
            return np.array(not self._uniform)
        if not self._uniform:
            return np.ones_like(self._focused.are_solved())
        return np.asarray(self._focused.are_solved() | (self._uniform.visits(self._focused.chooser) == 0))

    def _joint_bounds(self) -> Values:
        bounds = self._focused.bounds
        if self._tables:
            ranges = ranges_from(self._tables.low, self._tables.high, self._endings)
            bounds = np.column_stack([ranges.low[0], ranges.high[0]]).clip(bounds[:, :1], bounds[:, 1:])
        return self._endings.narrow(bounds)

    def _alone(self) -> tuple[Values, list[MoveValue], None]:
        """The values and choices where one player chooses.

        Without a uniform search, a move with few visits may only have been lucky, so the favourite move then leads.
        """
        assert self._tables
        (role,) = self._choosers
        values, low, high = (table.reshape(-1, table.shape[-1]) for table in self._tables)
        bounds = np.column_stack([low[:, role], high[:, role]]).clip(max=self._bounds[role, 1])
        readings = [self._focused if own else self._uniform or self._focused for own in self._prefers_focused()]
        favourite = self._legal[role][self._focused.favourite()[role]]
        drifts = self._drifts(role, values[:, role])
        choices = [
            self._choice(reading, {}, role, rank, values[rank, role], bounds[rank], drifts[rank])
            for rank, reading in enumerate(readings)
        ]
        choices = ranked(choices, favourite) if self._uniform else led_by(choices, favourite)
        choices = self._with_lines(choices, readings, {}, role)
        best = values[self._legal[role].index(choices[0].move)]
        return self._focused.values if self._focused.is_solved or np.isnan(best).any() else best, choices, None

    def _drifts(self, role: int, values: Values) -> Values:
        """How far more search has moved each value: in the uniform search's second half, or in the focused search."""
        if not self._uniform or self._halfway is None:
            return np.zeros(len(values))
        favourite = self._focused.favourite()[role]
        by_depth = abs(self._focused.values[role] - values[favourite])
        return np.asarray(np.fmax(abs(values - self._halfway), np.nan_to_num(by_depth)))

    def _together(self) -> tuple[Values, list[MoveValue], float | None]:
        """The values, choices and exploitability where several roles move at once, or chance does.

        Until the children are known well enough for an equilibrium, the means must do.
        """
        reading = self._uniform or self._focused
        tables = self._tables
        exploitability = None
        worths = {role: reading.means(role) for role in self._choosers}
        ranges = self._endings.ranges.astype(np.float64).clip(max=self._bounds[:, 1:])
        bounds = {role: ranges[[role] * len(own)] for role, own in worths.items()}
        values = reading.values
        ranks = reading.favourite()
        if tables and self._choosers:
            duel = self._endings.players if self._endings.is_duel else None
            strategies = equilibria(tables.values, duel)
            bounds = move_bounds(tables, strategies, self._bounds, self._endings)
            if reading.is_mixed or len(self._choosers) == 1:
                values = expected(tables.values, strategies)[0]
                worths = move_worths(tables, strategies)
                ranks = [int(own.argmax()) for own in strategies]
            if reading.is_mixed and len(self._choosers) > 1:
                gains = best_replies(tables.high, strategies) - expected(tables.low, strategies)
                exploitability = round(float(gains[0, self._endings.players].mean()), 6)
        leads = {role: self._lead(worths[role], ranks[role]) for role in self._choosers}
        choices = []
        for role in self._choosers:
            own = [
                self._choice(reading, leads, role, rank, worth, bounds[role][rank])
                for rank, worth in enumerate(worths[role])
            ]
            own = led_by(own, self._legal[role][leads[role]])
            choices += self._with_lines(own, [reading] * len(own), leads, role)
        return values, choices, exploitability

    def _lead(self, worths: Values, likeliest: int) -> int:
        """The best move's rank. Of those that an equilibrium makes equal, the likeliest."""
        worths = np.nan_to_num(worths, nan=-np.inf).round(3)
        return likeliest if worths[likeliest] == worths.max() else int(worths.argmax())

    def _with_lines(
        self, choices: list[MoveValue], readings: list[Reading], leads: dict[int, int], role: int
    ) -> list[MoveValue]:
        def line_after(move: Term) -> list[JointMove]:
            rank = self._legal[role].index(move)
            return readings[rank].line({**leads, role: rank})

        return with_lines(choices, line_after)

    def _choice(
        self,
        reading: Reading,
        leads: dict[int, int],
        role: int,
        rank: int,
        value: float,
        bounds: Values,
        drift: float = 0,
    ) -> MoveValue:
        """The value of one move. `leads` are the ranks of the other roles' moves.

        Its margin is the drift, and what luck may do to so many playouts. A network makes the same error in like
        positions, so its values count for far fewer.
        """
        visits = int(reading.visits(role)[rank])
        samples = np.sqrt(visits) if self._is_by_network else visits
        lowest, highest = self._endings.ranges[role].tolist()
        # No results within a range vary more than this. One at each end keeps a few like ones from seeming sure.
        mean = (samples * np.clip(value, lowest, highest) + lowest + highest) / (samples + 2)
        luck = _DEVIATIONS * np.sqrt((mean - lowest) * (highest - mean) / (samples + 1))
        joint = tuple(own[{**leads, role: rank}.get(other, 0)] for other, own in enumerate(self._legal))
        return move_value(self._roles[role], joint[role], value, bounds, [joint], visits, luck + drift)
