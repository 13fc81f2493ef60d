"""The matches of a playtest where information is hidden. Each player knows only what its role may."""

import random
import time
from collections.abc import Sequence

from ggp import LimitError, Term
from ggp.analysis.bouts import Bout, Order, Sparring
from ggp.core.batch import MAX_PLIES
from ggp.core.game import facts_of, legal_moves, score
from ggp.core.observation import Observation
from ggp.hosting.driver import PlayerDriver
from ggp.hosting.factories import BuiltInFactory
from ggp.reasoner.background import BackgroundBuild
from ggp.runtime.clock import Clock
from ggp.runtime.limit import Limit


class BlindSparring(Sparring):
    """Plays one match after another, with `mcts` in each seat that searches."""

    def __init__(self, build: BackgroundBuild, seed: int) -> None:
        self._build = build
        self._rng = random.Random(seed)

    def most_at_once(self, iterations: int) -> int:
        return 8 if iterations else 64

    def play(self, orders: Sequence[Order], limit: Limit) -> list[Bout] | None:
        bouts = [self._play(order, limit) for order in orders]
        return None if limit.is_up else bouts

    def _play(self, order: Order, limit: Limit) -> Bout:
        game = self._build.game
        bout = Bout(order)
        drivers = {role: self._driver(role, budget) for role, budget in enumerate(order.iterations) if budget}
        state = game.initial
        try:
            while not (game.is_terminal(state) or limit.is_up) and all(legal := legal_moves(game, state)):
                if len(bout.moves) == MAX_PLIES:
                    raise LimitError("the match is too long")
                moves = [self._move(drivers.get(role), own, limit) for role, own in enumerate(legal)]
                counts = list(map(len, legal))
                if bout.opens_now(counts):
                    moves[order.opener] = legal[order.opener][bout.opening_among(counts[order.opener])]
                for role, driver in drivers.items():
                    driver.follow([Observation(moves[role], game.sees(state, moves, game.roles[role]))])
                bout.add_step(tuple(moves), counts, None)
                state = game.next(state, moves)
            bout.finish(facts_of(state), list(score(game, state)[0]), is_cut_off=False)
        except LimitError:
            bout.finish(facts_of(state), [], is_cut_off=True)
        finally:
            for driver in drivers.values():
                driver.stop()
        return bout

    def _driver(self, role: int, iterations: int) -> PlayerDriver:
        player = BuiltInFactory("mcts", f"iterations={iterations},memory=8").create()
        return PlayerDriver(player, self._build, self._build.game.roles[role], self._rng.getrandbits(63))

    def _move(self, driver: PlayerDriver | None, legal: Sequence[Term], limit: Limit) -> Term:
        """A search that has lost track of the state may name a move that is not legal. A referee draws one then."""
        clock = Clock(time.perf_counter() + limit.seconds)
        named = driver.choose(clock, lambda _: None).move if driver and len(legal) > 1 else None
        return Term(named) if named and named in legal else self._rng.choice(legal)
