"""Going through the matches again, with the rules and the board at hand."""

import functools
import itertools
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamemaster.playtests.findings import Ending, UnusedRule
from ggp import Game
from ggp.analysis.bouts import Bout
from ggp.authoring.coverage import RuleCoverage
from ggp.authoring.explain import rule_behind_the_end
from ggp.boards.artist import Artist
from ggp.core.engine import Facts
from ggp.core.game import engine_of, state_of, traits_of
from ggp.core.source import Position
from ggp.reasoner.game import rules_if_any, rules_of
from ggp.runtime.interruption import run_for
from ggp.runtime.limit import Limit

_MOST_REPLAYS = 400


class Cause(NamedTuple):
    """Why a match has ended."""

    rule: str
    line: int | None = None


def causes_of_endings(game: Game, bouts: Sequence[Bout], limit: Limit) -> list[Cause]:
    """The cause for each of the first matches, as far as the time allows, and at least for one."""
    cause_of = functools.cache(functools.partial(_cause_of, game))
    return [cause_of(bout.end) for bout in _in_time(bouts, limit)]


def endings(bouts: Sequence[Bout], causes: Sequence[Cause], seats: Sequence[int]) -> list[Ending]:
    """The ways in which matches have ended, the commonest first."""
    groups = defaultdict(list)
    for bout, cause in zip(bouts, causes, strict=False):
        groups[cause].append(bout)
    rows = []
    for (rule, line), own in groups.items():
        goals = [statistics.fmean(bout.goals[seat] for bout in own) for seat in seats]
        rows.append(Ending(rule=rule, line=line, matches=len(own), share=len(own) / len(causes), mean_goals=goals))
    return sorted(rows, key=lambda row: -row.matches)


def unused_rules(game: Game, groups: Sequence[Sequence[Bout]], seconds: float) -> tuple[list[UnusedRule], int]:
    """The rules that have not fired, and in how many matches, which are taken from each group in turn."""
    if not rules_if_any(game):
        return [], 0
    coverage = RuleCoverage(game)
    bouts = [bout for turn in itertools.zip_longest(*groups) for bout in turn if bout]
    replayed = []

    def replay() -> None:
        ends = iter(dict.fromkeys(bout.end for bout in bouts))
        for bout in itertools.takewhile(lambda _: coverage.unfired, bouts):
            for state, moves in zip(states_of(game, bout), [*bout.moves, None], strict=True):
                coverage.visit(state)
                if moves:
                    coverage.visit_moves(state, moves)
            replayed.append(bout)
            for end in itertools.islice(ends, len(bout.moves)):  # The rarest rules are mostly those of the end.
                coverage.visit(end)

    run_for(seconds, replay)
    unfired = sorted(coverage.unfired.copy()) if replayed else []
    return [UnusedRule(line=place.line, rule=_text_at(game, place)) for place in unfired], len(replayed)


def use_of_cells(artist: Artist, bouts: Sequence[Bout], limit: Limit) -> dict[str, float]:
    """For each cell that ever changes, the share of the matches in which it has."""
    uses = Counter[str]()
    replayed = 0
    for bout in _in_time(bouts[:_MOST_REPLAYS], limit):
        shown = map(artist.design.visible, states_of(artist.game, bout))
        uses.update({cell.id for before, after in itertools.pairwise(shown) for cell, _ in before ^ after})
        replayed += 1
    return {cell: count / replayed for cell, count in sorted(uses.items())}


def states_of(game: Game, bout: Bout) -> Iterator[Facts]:
    """The initial state, and that after each step."""
    engine = engine_of(game)
    return itertools.accumulate(bout.moves, engine.advance, initial=engine.initial)


def _in_time(bouts: Sequence[Bout], limit: Limit) -> Iterator[Bout]:
    return itertools.chain(bouts[:1], itertools.takewhile(lambda _: not limit.is_up, bouts[1:]))


def _cause_of(game: Game, end: Facts) -> Cause:
    state = state_of(game, end)
    if not game.is_terminal(state):
        return Cause("A role has no legal move")
    if not rules_if_any(game):
        goals = engine_of(game).goals(end)
        return Cause("Won" if max(goals[seat] for seat in traits_of(game).seats) >= 100 else "Not won")
    position = rule_behind_the_end(game, state).position
    return Cause(_text_at(game, position), position.line)


def _text_at(game: Game, position: Position) -> str:
    return rules_of(game).sentence_at(position)
