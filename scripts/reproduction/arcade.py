"""Tables I and II of the EnHiC paper, from one tournament on our own arcade games."""

import statistics
from collections.abc import Callable, Sequence
from typing import NamedTuple

import scipy

import ggp
from gamemaster.stats.means import Block, Interval, mean_goal
from ggp.gdl.maps import USUAL_STEPS
from ggp.library import bundled_levels
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import on_prover, with_engine
from ggp.records.record import MatchRecord
from ggp.search.climbing.features import with_feature_probes
from reproduction import enhic_paper as paper
from reproduction.figures import Figure, shown
from reproduction.laboratory import Laboratory

# Of five levels each.
_ROUNDS = 2
_CAUSE_ROUNDS = 8
_OVERRUN = paper.PLAY_CLOCK - 0.0002  # A record has this time, or a little more, for a player that was still thinking.
_OWN_GAMES = (
    "The games and their levels are our own versions in GDL, and not those of the GVG-AI framework that the paper "
    "used. So the paper's numbers show what it found, and cannot be compared with ours cell by cell."
)


class Run(NamedTuple):
    """One match."""

    game: str
    victory: int
    """100 or 0."""
    score: int
    late: int
    times: list[float]


Runs = dict[str, list[Run]]
"""By player. At one place in the lists, all have the same level and the same spins of the wheel."""


def tables(lab: Laboratory, budget: int | None, workers: int) -> list[Figure]:
    games = lab.chosen(paper.GAMES)
    if not games:
        return []
    players = {label: _on_budget(player, budget) for label, player in paper.PLAYERS.items()}
    runs = _play(lab, f"arcade {budget} iterations" if budget else "arcade", games, players, _ROUNDS, workers)
    effort = f"{budget:,} iterations" if budget else f"{1000 * paper.PLAY_CLOCK:g} ms"
    setting = f"{len(runs['enhic']) // len(games)} matches a cell, {effort} a move"
    figures = []
    for name, labels in (("Table I", paper.TABLE_1), ("Table II", paper.TABLE_2)):
        chosen = {player: runs[player] for player in labels}
        figures += [_victories(f"{name}: victories in percent, {setting}", chosen), _scores(f"{name}: scores", chosen)]
    return [
        figures[0]._replace(note=_OWN_GAMES),
        *figures[1:],
        _ranking(runs, is_clocked=not budget),
        *_causes(lab, budget or paper.CAUSE_BUDGET, workers),
    ]


def _causes(lab: Laboratory, budget: int, workers: int) -> list[Figure]:
    games = lab.chosen(paper.CAUSE_GAMES)
    if not games:
        return []
    changes = {f"v{number}": change for number, change in enumerate(paper.CAUSES)}
    players = {label: f"enhic:iterations={budget},{x}".rstrip(",") for label, x in changes.items()}
    table = [["Options", *games]]
    for label, runs in _play(lab, f"arcade causes {budget}", games, players, _CAUSE_ROUNDS, workers).items():
        endings = [[_ending(run) for run in runs if run.game == game] for game in games]
        table.append([changes[label] or "-", *("/".join(str(own.count(x)) for x in range(3)) for own in endings)])
    return [Figure(f"Why enhic loses: won/lost/out of steps, {budget:,} iterations a move", table, "", {})]


def _ending(run: Run) -> int:
    return 0 if run.victory else 1 if len(run.times) < USUAL_STEPS else 2


def _play(lab: Laboratory, name: str, games: Sequence[str], players: dict[str, str], rounds: int, workers: int) -> Runs:
    levels = {level: ggp.load(level) for game in games for level in bundled_levels(game)}
    for level in levels.values():  # The heuristic's circuit goes into the cache now, and not on a start clock.
        with_engine(on_prover(with_feature_probes(rules_of(level), level.roles[0])))
    named = [f"{label}={x}" for label, x in players.items()]
    clocks = (paper.START_CLOCK, paper.PLAY_CLOCK)
    runs: Runs = {label: [] for label in players}
    for record in lab.records(name, list(levels), named, rounds, clocks, workers):
        runs[record.players[0]].append(_run_of(record, levels[record.game]))
    return runs


def _on_budget(player: str, budget: int | None) -> str:
    if not budget or player in ("random", "lookahead"):
        return player
    return f"{player}{',' if ':' in player else ':'}iterations={budget}"


def _run_of(record: MatchRecord, level: ggp.Game) -> Run:
    state = level.initial
    for moves in record.moves:
        state = level.next(state, moves)
    return Run(
        game=record.game.rpartition("_")[0],
        victory=100 * (record.goals[0] == 100),
        score=int(level.query(state, "(arcade_score ?points)")[0].args[0]),
        late=len(record.errors),
        times=[row[0] or 0 for row in record.times],
    )


def _victories(title: str, runs: Runs) -> Figure:
    series = _by_game(runs, _share_won)
    table = [["Game", *runs]]
    games = list(series["enhic"])
    for game in games:
        covered = games[:-1] if game == "Overall" else [game]
        table.append([game, *(shown(series[x][game]) + _paper_victories(x, covered) for x in runs)])
    return Figure(title, table, "Victories, %", series)


def _paper_victories(player: str, games: Sequence[str]) -> str:
    if player not in paper.VICTORIES:
        return ""
    return f" [{statistics.mean(paper.VICTORIES[player][paper.GAMES.index(game)] for game in games):.0f}]"


def _scores(title: str, runs: Runs) -> Figure:
    series = _by_game(runs, lambda some: _mean([run.score for run in some], least=0))
    rows = ([game, *(shown(series[x][game], digits=1) for x in runs)] for game in series["enhic"])
    return Figure(title, [["Game", *runs], *rows], "", {})


def _ranking(runs: Runs, is_clocked: bool) -> Figure:
    """By victories, and then by score, as in the paper's competition."""
    header = ["Player", "Victories, %", "Lead of enhic, in points", "Moves"]
    table = [header + is_clocked * ["Mean ms", "Late", "Still thinking"]]
    totals = {player: (sum(x.victory for x in own), sum(x.score for x in own)) for player, own in runs.items()}
    for player in sorted(runs, key=totals.__getitem__, reverse=True):
        own = runs[player]
        times = [time for run in runs[player] for time in run.times]
        lead = _mean([ours.victory - theirs.victory for ours, theirs in zip(runs["enhic"], own, strict=True)], -100)
        row = [player, shown(_share_won(own)), "" if player == "enhic" else shown(lead), len(times)]
        clock = [f"{1000 * statistics.mean(times):.1f}", sum(x.late for x in own), sum(x >= _OVERRUN for x in times)]
        table.append(list(map(str, row + is_clocked * clock)))
    note = "The lead is over pairs of matches with the same level and seed." + is_clocked * (
        " A move or a start is late if nothing arrived in time. Where a player was still thinking at the deadline,"
        " its last proposal was played."
    )
    return Figure("The ranking", table, "", {}, note)


def _by_game(runs: Runs, measure: Callable[[list[Run]], Interval]) -> dict[str, dict[str, Interval]]:
    games = list(dict.fromkeys(run.game for run in runs["enhic"]))
    return {
        player: {**{game: measure([run for run in own if run.game == game]) for game in games}, "Overall": measure(own)}
        for player, own in runs.items()
    }


def _share_won(runs: list[Run]) -> Interval:
    return mean_goal(Block(run.game, run.victory, 1) for run in runs)


def _mean(values: Sequence[int], least: float) -> Interval:
    """With Student's interval."""
    mean = statistics.mean(values)
    count = len(values)
    radius = float(scipy.special.stdtrit(count - 1, 0.975)) * statistics.stdev(values) / count**0.5
    return Interval(mean, max(least, mean - radius), min(100, mean + radius))
