"""`ggp solve`."""

import itertools
import time

from ggp.analysis.api import solve
from ggp.analysis.solution import Solution, StrategyRule
from ggp.cli.printing import by_role, log_engine, print_choices, range_text, wrap_terms
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, joint_text, states_along
from ggp.library import find_source
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.loading import load
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import VgdlSource
from ggp.wording import counted, printable

_BUILD_SHARE = 0.6
_RESERVE_SECONDS = 0.5  # For starting Python and leaving it.
_LEAST_SECONDS = 1.0  # The game gets this long even if loading the program has used up the time.
_GRACE_SECONDS = 0.2
_PRINTED_MOVES = 10
_PRINTED_RULES = 40
_PRINTED_TICKS = 100  # Of a line with the rolls of chance, which is only one of many.
_LINE_WIDTH = 100


def solve_game(arguments: Arguments) -> int:
    """Run `ggp solve`."""
    started = time.perf_counter()
    started += _load_kernels(arguments.game)
    deadline = started + arguments.seconds - min(_RESERVE_SECONDS, arguments.seconds / 10)
    deadline = max(deadline, time.perf_counter() + min(_LEAST_SECONDS, arguments.seconds))
    game = _load_in_time(arguments, _BUILD_SHARE * (deadline - time.perf_counter()))
    log_engine(game)
    *_, state = states_along(game, arguments.after)
    solution = solve(
        game,
        state,
        seconds=max(deadline - time.perf_counter(), _GRACE_SECONDS),
        seed=arguments.seed,
        memory=arguments.memory,
        parts=arguments.parts,
        each_move=arguments.each_move,
    )
    seconds = round(time.perf_counter() - started, 2)
    if arguments.json:
        choices = [choice._asdict() for choice in solution.choices]
        print_json(
            {**solution._asdict(), "choices": choices, "roles": game.roles, "engine": game.engine, "seconds": seconds}
        )
    else:
        _print_solution(solution, game, seconds)
        print_choices(solution.choices, game, state, most=None if arguments.each_move else _PRINTED_MOVES)
    return DONE


def _load_in_time(arguments: Arguments, seconds: float) -> Game:
    """Load the game, on the prover if its circuit takes too long.

    Only grounding keeps to a deadline, so the rest of a late build is left behind in its thread.
    """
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


def _load_kernels(game: str) -> float:
    """Load the solver's kernels, and return the seconds spent on compiling them, which are not the game's fault."""
    from numba.core.event import install_timer

    compiling = [0.0]
    with install_timer("numba:compile", compiling.append):
        import ggp.analysis.solver  # noqa: F401

        if isinstance(find_source(game), VgdlSource):
            import ggp.search.novelty.search  # noqa: F401
    return sum(compiling)


def _print_solution(solution: Solution, game: Game, seconds: float) -> None:
    roles = game.roles
    if solution.goals:
        print(f"Goals      {by_role(roles, solution.goals)}")
    print(f"Proven     {'yes' if solution.proven else 'no'}: {solution.reason}")
    if solution.bounds and not solution.proven:
        print(f"Expected   {by_role(roles, [range_text(*pair) for pair in solution.bounds])}")
    if solution.values and not (solution.bounds and all(low == high for low, high in solution.bounds)):
        print(f"Values     {by_role(roles, solution.values, 'g')}")
    if solution.exploitability is not None and not solution.is_exact:
        print(f"Exploitability  {solution.exploitability:g} points: what a best reply to the strategy gains")
    if solution.estimates:
        print(f"Estimates  {by_role(roles, solution.estimates, 'g')}")
    if solution.moves:
        print(f"Line       {counted(len(solution.moves), 'move')}, found by {solution.method}; {seconds:.1f} s in all")
        moves = (printable(joint[0] if len(joint) == 1 else joint_text(joint), 50_000) for joint in solution.moves)
        most = _PRINTED_TICKS if isinstance(game, VideoGame) and len(roles) > 1 else len(solution.moves)
        print(*wrap_terms(itertools.islice(moves, most), _LINE_WIDTH), sep="\n")
        if len(solution.moves) > most:
            print("and more, which --json lists")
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
