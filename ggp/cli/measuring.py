"""`ggp perft` and `ggp bench`."""

import time

from ggp.cli.printing import by_role, log_engine
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, engine_of
from ggp.hosting.search_speed import searcher_named, time_search
from ggp.library import find_source
from ggp.reasoner.loading import load, load_circuit_kernels
from ggp.reasoner.measuring import perft, time_playouts
from ggp.runtime.compile_workers import load_kernels
from ggp.vgdl.source import VgdlSource


def count_paths(arguments: Arguments) -> int:
    """Run `ggp perft`."""
    game, _ = _timed_load(arguments)
    counts = perft(engine_of(game), arguments.depth)
    if arguments.json:
        print_json({"counts": counts, "engine": game.engine})
    else:
        for depth, count in enumerate(counts, 1):
            print(f"{depth:>{len(str(len(counts)))}}  {count}")
    return DONE


def bench(arguments: Arguments) -> int:
    """Run `ggp bench`."""
    player = searcher_named(arguments.player, arguments.threads) if arguments.player else None
    game, build_seconds = _timed_load(arguments)
    speed = time_playouts(engine_of(game), arguments.seconds, arguments.threads)
    search = {"iterations_per_s": time_search(player, game, arguments.seconds)} if player else {}
    if arguments.json:
        print_json({"engine": game.engine, "build_s": build_seconds, **speed._asdict(), **search})
        return DONE
    decimals = 0 if speed.playouts_per_s > 100 else 2
    print(f"Loaded in   {build_seconds:.2f} s")
    print(f"Playouts    {speed.playouts_per_s:,.{decimals}f} a second")
    print(f"Mean depth  {speed.mean_depth:.1f}")
    print(f"Mean goals  {by_role(game.roles, speed.mean_goals, '.1f') if speed.mean_goals else 'none'}")
    if speed.cut_off:
        print(f"Cut off     {speed.cut_off:,} of {speed.playouts:,} playouts, which have no goals")
    if search:
        print(f"Search      {search['iterations_per_s']:,.0f} iterations a second")
    return DONE


def _timed_load(arguments: Arguments) -> tuple[Game, float]:
    """The game, and the seconds that it took to load, without those of the kernels."""
    if isinstance(find_source(arguments.game), VgdlSource):
        load_kernels("ggp.vgdl.engine")
    elif arguments.engine != "prover":
        load_circuit_kernels()
    started = time.perf_counter()
    game = load(arguments.game, arguments.engine)
    log_engine(game)
    return game, time.perf_counter() - started
