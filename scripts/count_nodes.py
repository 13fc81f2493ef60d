"""The states that minimax visits from the start of a game, over all its depths, with each saving added in turn."""

import ggp
from ggp.core.game import engine_of
from ggp.evaluation.standing import StandingEvaluator
from ggp.search.alphabeta.search import MinimaxSearch
from ggp.search.options import MinimaxOptions

DEPTHS = {"tic_tac_toe": 9, "dodgem": 11, "connect_four": 7, "checkers": 7, "reversi": 7}


def count(name: str, depth: int, savings: int) -> tuple[int, float]:
    """The states visited, and the value found."""
    engine = engine_of(ggp.load(name))
    options = MinimaxOptions(depth=depth, pruning=savings > 0, ordering=savings > 1, table=savings > 2)
    search = MinimaxSearch(StandingEvaluator(engine), 0, options, engine.initial)
    *_, deepest = search.deepen(engine.initial)
    return search.nodes, deepest.value


def main() -> None:
    print("| Game | Depth | Plain | With `pruning` | and `ordering` | and `table` | Saved |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, depth in DEPTHS.items():
        nodes, values = zip(*(count(name, depth, savings) for savings in range(4)), strict=True)
        assert len(set(values)) == 1, values
        print(f"| {name} | {depth} | {' | '.join(f'{n:,}' for n in nodes)} | {1 - nodes[-1] / nodes[0]:.1%} |")


if __name__ == "__main__":
    main()
