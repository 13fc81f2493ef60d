"""Each experiment: its tournaments, its table, and its panel of the plot."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import ggp
from gamemaster.stats.means import Interval
from ggp.core.game import engine_of
from ggp.search.mcts.cutoff import NO_CUTOFF, calibrate
from ggp.search.options import TreeOptions
from ggp.wording import counted
from reproduction import paper
from reproduction.laboratory import Cell, Laboratory

EXTENSIONS = ("urgency", "goal_stability", "terminal_interval")
EXTENSION_GAMES = ("connect_four", "breakthrough", "reversi", "checkers", "tic_tac_toe", "peg", "snake")
_EXTENSION_ROUNDS = 24


class Figure(NamedTuple):
    title: str
    table: list[list[str]]
    """The first row is the header."""
    unit: str
    """Empty for a table that is not plotted."""
    series: dict[str, dict[str, Interval]]
    """For each line of the plot, its point at each place of the horizontal axis."""
    note: str = ""


def figure_1(lab: Laboratory, scale: float) -> Figure:
    # The players that take no time, or that stop once they have solved a puzzle, can afford more matches.
    rounds = {"random": 200, "legal": 20, "minimax": 4, "bandit": 4, "mcts": 10}
    clocks = _clocks(paper.PLAY_CLOCK, scale)
    games = list(paper.PUZZLES)
    cells = {name: lab.run(f"figure 1 {name}", games, [name], rounds[name], clocks) for name in paper.PLAYERS}
    table = [["Puzzle", *(f"`{name}`, {_size(cells[name].values())}" for name in paper.PLAYERS), "Moves of `mcts`"]]
    for game in lab.chosen(games):
        goals = (
            f"{shown(cells[x][game].goal())} [{old}]"
            for x, old in zip(paper.PLAYERS, paper.FIGURE_1[game], strict=True)
        )
        steps = sorted(result.steps for result in cells["mcts"][game].results)
        table.append([game, *goals, f"{steps[0]}" if steps[0] == steps[-1] else f"{steps[0]} to {steps[-1]}"])
    series = {name: {game: cell.goal() for game, cell in cells[name].items()} for name in paper.PLAYERS}
    return Figure(f"Figure 1: puzzles, at clocks of {clocks[0]:g} s and {clocks[1]:g} s", table, "Mean goal", series)


def figure_2(lab: Laboratory, scale: float) -> Figure:
    games = list(paper.PUZZLES)
    cells = {
        f"{x * scale:g} s": lab.run(f"figure 2 clock {x}", games, ["mcts"], 10, _clocks(x, scale)) for x in paper.CLOCKS
    }
    series = {game: {clock: row[game].goal() for clock, row in cells.items()} for game in lab.chosen(games)}
    table = [["Puzzle", *cells], *([game, *map(shown, points.values())] for game, points in series.items())]
    size = _size(cell for row in cells.values() for cell in row.values())
    return Figure(f"Figure 2: `mcts` on puzzles, by play clock, {size}", table, "Mean goal", series)


def figure_3(lab: Laboratory, scale: float) -> Figure:
    clocks = _clocks(paper.PLAY_CLOCK, scale)
    games = list(paper.CONTESTS)
    table = [["Game", "Opponent", "Goal of `mcts`", "Opponent's goal", "Won/drawn/lost", "Share of points", "Paper"]]
    series = {}
    for opponent, rounds in (("random", 10), ("bandit", 40)):
        cells = lab.run(f"figure 3 {opponent}", games, ["mcts", opponent], rounds, clocks)
        for game, cell in cells.items():
            figures = [shown(cell.goal()), shown(cell.goal(opponent)), cell.outcomes(opponent), shown(cell.share())]
            table.append([game, f"`{opponent}`", *figures, paper.FIGURE_3[opponent][game]])
        series[f"against {opponent}"] = {game: cell.share() for game, cell in cells.items()}
    return Figure(f"Figure 3: two players, at a play clock of {clocks[1]:g} s", table, "Share of points, %", series)


def figure_4(lab: Laboratory, scale: float) -> Figure:
    games = list(paper.FIGURE_4)
    table = [["Game", "Play clock", "Goals", "Won/drawn/lost", "Share of points", "Paper"]]
    runs = [lab.run(f"figure 4 clock {x}", games, ["mcts", "bandit"], 10, _clocks(x, scale)) for x in paper.CLOCKS]
    series: dict[str, dict[str, Interval]] = {game: {} for game in lab.chosen(games)}
    for game, points in series.items():
        for clock, cells, old in zip(paper.CLOCKS, runs, paper.FIGURE_4[game], strict=True):
            cell = cells[game]
            label = f"{clock * scale:g} s"
            goals = f"{cell.goal().value:.0f}/{cell.goal('bandit').value:.0f}"
            table.append([game, label, goals, cell.outcomes("bandit"), shown(cell.share()), old])
            points[label] = cell.share()
    return Figure("Figure 4: `mcts` against `bandit`, by play clock", table, "Share of points, %", series)


def extensions(lab: Laboratory, iterations: int) -> Figure:
    """Each extension alone, against plain UCT, on the same budget."""
    plain = f"mcts:batch=1,iterations={iterations},urgency=false"
    series = {}
    for name in EXTENSIONS:
        player = plain.replace("false", "true") if name == "urgency" else f"{plain},{name}=true"
        games = [game for game in lab.chosen(EXTENSION_GAMES) if name == "urgency" or _cuts(lab, game, name)]
        cells = lab.run(f"extension {name}", games, [f"with={player}", f"without={plain}"], _EXTENSION_ROUNDS)
        series[name] = {game: cell.share() for game, cell in cells.items()}
    table = [["Game", *(f"`{name}`" for name in EXTENSIONS)]]
    for game in lab.chosen(EXTENSION_GAMES):
        table.append([game, *(shown(series[x][game]) if game in series[x] else "does not apply" for x in EXTENSIONS)])
    pairs = counted(lab.rounds(_EXTENSION_ROUNDS), "pair")
    title = f"Extensions against plain UCT, {iterations} iterations a move, {pairs} of matches"
    return Figure(title, table, "Share of points, %", series)


def _cuts(lab: Laboratory, game: str, cutoff: str) -> bool:
    """Where the test for a cutoff fails, the two players would be the same."""
    options = TreeOptions(goal_stability=cutoff == "goal_stability", terminal_interval=cutoff == "terminal_interval")
    engine = engine_of(ggp.load(lab.locate(game)))
    return any(calibrate(engine, 0, options, seed) != NO_CUTOFF for seed in range(5))


def _clocks(play: float, scale: float) -> tuple[float, float]:
    return paper.START_CLOCK * scale, play * scale


def shown(interval: Interval, digits: int = 0) -> str:
    return f"{interval.value:z.{digits}f} ({interval.low:z.{digits}f} to {interval.high:z.{digits}f})"


def _size(cells: Iterable[Cell]) -> str:
    return counted(max((len(cell.results) for cell in cells), default=0), "match", "matches")


def markdown(figures: Sequence[Figure]) -> str:
    lines = ["Each cell has a mean with its 95% interval. The paper's number is in [brackets]."]
    for figure in figures:
        lines += ["", f"### {figure.title}", *(["", figure.note] if figure.note else [])]
        if figure.table:
            header, *rows = figure.table
            lines += ["", *(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))]
    return "\n".join(lines) + "\n"
