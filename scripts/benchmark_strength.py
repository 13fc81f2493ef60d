"""Matches between two players on equal clocks, each of which may come from another checkout of this project.

    python scripts/benchmark_strength.py CORPUS/hex.kif --player auto:threads=1 --rival auto:threads=1 --peer ../older

Each opening of two random moves is played from both sides. The players start and move one after the other, with the
circuit ready, so the whole run takes one core. A match in which a player fails is shown, and does not count.
"""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import NormalDist
from typing import Any

import ggp
from ggp.hosting.driver import Clock, PlayerDriver  # type: ignore[attr-defined]  # Older checkouts have it here too.
from ggp.hosting.factories import PlayerFactory
from ggp.hosting.spec import parse_player
from ggp.reasoner.background import BackgroundBuild

_OPENING_PLIES = 2
_OUTCOMES = ("won", "drawn", "lost")

Line = list[Sequence[str]]


class Seat:
    """A player in a process of its own, which imports the project from some checkout."""

    def __init__(self, player: str, checkout: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, __file__, "--serve", player],
            env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def ask(self, **order: object) -> dict[str, Any]:
        assert self._process.stdout
        print(json.dumps(order), file=self._process.stdin, flush=True)
        return dict(json.loads(self._process.stdout.readline()))

    def close(self) -> None:
        self._process.communicate()


def serve(player: str) -> None:
    """Be a `Seat`. An order with rules starts a match, and any other asks for a move."""
    factory = parse_player(player).source
    assert isinstance(factory, PlayerFactory)
    factory.load_kernels()
    with contextlib.ExitStack() as match:
        for order in map(json.loads, sys.stdin):
            if "rules" in order:
                match.close()
                build = BackgroundBuild.finished(ggp.load(order["rules"], "circuit"))
                driver = PlayerDriver(factory.create(), build, order["role"], order["seed"])
                match.callback(driver.stop)
            driver.follow(order["line"][len(driver.view.moves) :])
            clock = Clock(time.perf_counter() + order["seconds"])
            answer = driver.start(clock) if "rules" in order else driver.choose(clock, lambda _: None)
            print(json.dumps(answer._asdict() | {"fault": answer.fault and answer.fault.message}), flush=True)


def random_opening(game: ggp.Game, rng: random.Random) -> Line:
    state = game.initial
    line: Line = []
    for _ in range(_OPENING_PLIES):
        line.append([rng.choice(game.legal(state, role)) for role in game.roles])
        state = game.next(state, line[-1])
    return line


def play(rules: Path, game: ggp.Game, seats: Sequence[Seat], line: Line, options: argparse.Namespace) -> Sequence[int]:
    """Play on from a line of moves, and return the goals. A failure of a player is a `PlayerError`."""
    state = game.initial
    for moves in line:
        state = game.next(state, moves)
    for role, seat in zip(game.roles, seats, strict=True):
        seed = random.getrandbits(32)
        answer = seat.ask(rules=str(rules), role=role, seed=seed, line=line, seconds=options.startclock)
        if options.verbose:
            print(f"  {role}: {answer.get('strategy')}")
    while not game.is_terminal(state):
        moves = [
            choose(seat, game.legal(state, role), line, options) for role, seat in zip(game.roles, seats, strict=True)
        ]
        line = [*line, moves]
        state = game.next(state, moves)
    return game.goals(state)


def choose(seat: Seat, legal: Sequence[str], line: Line, options: argparse.Namespace) -> str:
    if len(legal) == 1:
        return legal[0]
    answer = seat.ask(line=line, seconds=options.playclock)
    if options.verbose > 1:
        print(f"  {answer['move']} {answer['value']} {answer['iterations']}")
    if not answer["move"]:
        raise ggp.PlayerError(f"after {len(line)} steps {answer['fault']}")
    return str(answer["move"])


def outcomes(rules: Path, seats: Sequence[Seat], options: argparse.Namespace) -> Iterator[str]:
    """What the first seat's player has made of each match at a game."""
    game = ggp.load(rules, "prover")
    rng = random.Random(options.seed)
    for _ in range(options.pairs):
        opening = random_opening(game, rng)
        for order in (1, -1):
            try:
                ours, theirs = play(rules, game, seats[::order], opening, options)[::order]
            except ggp.PlayerError as failure:
                print(f"{rules.stem}: a match is void, since {failure}", flush=True)
                continue
            if options.verbose:
                print(f"  {ours} to {theirs} as {game.roles[::order][0]}", flush=True)
            yield _OUTCOMES[1 - (ours > theirs) + (ours < theirs)]


def summary(counts: Counter[str]) -> str:
    """The counts, and the share of the points with Wilson's interval of 95%."""
    matches = max(1, counts.total())
    share = (counts["won"] + counts["drawn"] / 2) / matches
    doubt = NormalDist().inv_cdf(0.975) ** 2 / matches
    centre = (share + doubt / 2) / (1 + doubt)
    radius = (doubt * (share * (1 - share) + doubt / 4)) ** 0.5 / (1 + doubt)
    listed = ", ".join(f"{counts[outcome]} {outcome}" for outcome in _OUTCOMES)
    return f"{listed}: {share:.0%} ({abs(centre - radius):.0%} to {centre + radius:.0%})"


def main() -> None:
    here = Path(__file__).parents[1]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", type=Path, help="rulesheets for two roles, with nothing hidden")
    parser.add_argument("--player", default="auto:threads=1")
    parser.add_argument("--rival", default="auto:threads=1")
    parser.add_argument("--peer", type=Path, default=here, help="the checkout that the rival comes from")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--startclock", type=float, default=4)
    parser.add_argument("--playclock", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=1, help="for the openings")
    parser.add_argument("-v", "--verbose", action="count", default=0, help="show each match; twice, each move")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
        return
    in_all = Counter[str]()
    with (
        contextlib.closing(Seat(options.player, here)) as ours,
        contextlib.closing(Seat(options.rival, options.peer)) as theirs,
    ):
        for rules in options.games:
            counts = Counter(outcomes(rules, (ours, theirs), options))
            in_all += counts
            print(f"{rules.stem}: {summary(counts)}", flush=True)
    print(f"In all: {summary(in_all)}")


if __name__ == "__main__":
    main()
