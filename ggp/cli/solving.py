"""`ggp solve`."""

import logging
import math
import textwrap
import time

from ggp.analysis.solution import Solution, StrategyRule
from ggp.cli.analysing import print_choices, range_text
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, facts_of, joint_text, states_along
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import load
from ggp.runtime.settings import decode
from ggp.search.puzzles.options import PARTS, PuzzleOptions
from ggp.wording import counted, printable

_BUILD_SHARE = 0.6
_RESERVE_SECONDS = 0.5  # For starting Python and leaving it.
_LEAST_SECONDS = 1.0  # Even if loading has used up the time.
_GRACE_SECONDS = 0.2
_PRINTED_RULES = 40


def solve_game(arguments: Arguments) -> int:
    """Run `ggp solve`."""
    options = decode(PuzzleOptions, {"memory": arguments.memory, **{part: part in arguments.parts for part in PARTS}})
    started = time.monotonic()
    started += _load_kernels()
    from ggp.analysis.solver import solve

    deadline = started + arguments.seconds - min(_RESERVE_SECONDS, arguments.seconds / 10)
    deadline = max(deadline, time.monotonic() + min(_LEAST_SECONDS, arguments.seconds))
    game = _load(arguments, _BUILD_SHARE * (deadline - time.monotonic()))
    logging.getLogger("ggp").info("Engine: the %s (%s)", game.engine, printable(game.engine_reason))
    *_, state = states_along(game, arguments.after)
    patience = math.inf if arguments.each_move else 0
    solution = solve(game, facts_of(state), deadline - time.monotonic(), options, arguments.seed, patience)
    seconds = round(time.monotonic() - started, 2)
    if arguments.json:
        choices = [choice._asdict() for choice in solution.choices]
        print_json(
            {**solution._asdict(), "choices": choices, "roles": game.roles, "engine": game.engine, "seconds": seconds}
        )
    else:
        _print(solution, game, seconds)
        if arguments.each_move:
            print_choices(solution.choices, game, state)
    return DONE


def _load(arguments: Arguments, seconds: float) -> Game:
    """Only the grounding keeps to its time, so the rest of a build is left behind in its thread."""
    if arguments.engine != "auto":
        return load(arguments.game, arguments.engine, seconds=seconds)
    build = BackgroundBuild(load(arguments.game, "prover"), seconds)
    build.begin()
    build.wait(seconds + _GRACE_SECONDS)
    build.cancel()
    game = build.game
    if build.is_running and game.engine == "prover":
        game.engine_reason = "the circuit was not built in time"
    return game


def _load_kernels() -> float:
    """Returns the seconds spent on compiling them. That happens once, and is not the fault of this game."""
    from numba.core.event import install_timer

    compiling = [0.0]
    with install_timer("numba:compile", compiling.append):
        import ggp.analysis.solver  # noqa: F401
    return sum(compiling)


def _print(solution: Solution, game: Game, seconds: float) -> None:
    def by_role(values: list[str]) -> str:
        return ", ".join(f"{printable(role)} {value}" for role, value in zip(game.roles, values, strict=True))

    if solution.goals:
        print(f"Goals      {by_role(list(map(str, solution.goals)))}")
    print(f"Proven     {'yes' if solution.proven else 'no'}: {solution.reason}")
    if solution.bounds and not solution.proven:
        print(f"Expected   {by_role([range_text(*pair) for pair in solution.bounds])}")
    if solution.values and not (solution.bounds and all(low == high for low, high in solution.bounds)):
        print(f"Values     {by_role([f'{value:g}' for value in solution.values])}")
    if solution.exploitability is not None and not solution.is_exact:
        print(f"Exploitability  {solution.exploitability:g} points: what a best reply to the strategy gains")
    if solution.estimates:
        print(f"Estimates  {by_role([f'{value:g}' for value in solution.estimates])}")
    if solution.moves:
        print(f"Line       {counted(len(solution.moves), 'move')}, found by {solution.method}; {seconds:.1f} s in all")
        # Spaces that do not break keep each move on one line.
        moves = (printable(joint[0] if len(joint) == 1 else joint_text(joint), 50_000) for joint in solution.moves)
        text = " ".join(move.replace(" ", "\0") for move in moves)
        print(textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False).replace("\0", " "))
    if solution.strategy:
        _print_strategy(solution.strategy)


def _print_strategy(rules: list[StrategyRule]) -> None:
    print("Strategy")
    for rule in rules[:_PRINTED_RULES]:
        when = f"after {' '.join(rule['after'])}" if rule["after"] else "at the start"
        shares = ", ".join(f"{move} {share:.1%}" for move, share in rule["moves"].items() if round(share, 3))
        print(" ", printable(f"{rule['role']} {when}: {shares}", 2000))
    if len(rules) > _PRINTED_RULES:
        print("  and more, which --json lists")
