"""The symmetries of a game, such as mirroring its board or swapping its sides. Each multiplies the training data.

They are guessed from the board and from the rules, and kept only if they are proven. Only a few need a guess and a
proof of their own, since the rest are products of those.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ggp.core.engine import Engine
from ggp.evaluation.network.samples import Symmetries
from ggp.evaluation.renamings.of_the_board import turned_boards
from ggp.evaluation.renamings.of_the_rules import alike_dependencies
from ggp.evaluation.renamings.screening import Screen
from ggp.geometry.geometry import Geometry
from ggp.reasoner.proving.symmetries import Extent, Renaming, SymmetryProver
from ggp.runtime.arrays import Longs, WordTable
from ggp.runtime.bits import unpack_flags
from ggp.runtime.limit import UNLIMITED, Limit

_MOST_SYMMETRIES = 64
_ALL_OF_A_SQUARE = 16  # Its turns and flips, each with and without a swap of the roles.
_GUESSING_SHARE = 0.6


def find_symmetries(
    engine: Engine,
    geometry: Geometry | None,
    sample: WordTable,
    rng: np.random.Generator,
    limit: Limit = UNLIMITED,
) -> Symmetries:
    """The symmetries that are proven in time. The geometry, if there is one, is in the engine's symbols.

    A sample of states, some of which should be terminal, weeds out wrong guesses.
    """
    identity = Renaming.identity(engine)
    # To swap facts that never change is to do nothing.
    varying = np.flatnonzero(unpack_flags(np.bitwise_or.reduce(sample ^ sample[:1])))
    likely = _Renamings(identity, varying)
    guessing = limit.share(_GUESSING_SHARE)
    if not guessing.is_up:
        screen = Screen(engine, sample, rng)
        if geometry:
            _add_the_likely(turned_boards(engine, geometry), screen, likely, guessing)
        if len(likely) < _ALL_OF_A_SQUARE:
            _add_the_likely(alike_dependencies(engine, rng, guessing), screen, likely, guessing)
    proven = _Renamings(identity, varying)
    _add_the_proven(engine, likely, proven, limit)
    return Symmetries(*(np.array(images, np.int32) for images in zip(*proven, strict=True)))


class _Renamings:
    """The identity and some others, up to the most that are kept. They differ in the images of `varying` facts."""

    def __init__(self, identity: Renaming, varying: Longs) -> None:
        self._varying = varying
        self._members = {self._key(identity): identity}

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Renaming]:
        return iter(self._members.values())

    def has_room_for(self, renaming: Renaming) -> bool:
        """Whether it is new, and there are not too many yet."""
        return len(self) < _MOST_SYMMETRIES and self._key(renaming) not in self._members

    def add(self, new: Renaming, before: list[Renaming], after: list[Renaming]) -> None:
        """Add a renaming, and all that come of making some others before a member or after it."""
        self._members[self._key(new)] = new
        waiting = list(self)
        for member in waiting:
            for product in [*map(member.after, before), *(last.after(member) for last in after)]:
                if self.has_room_for(product):
                    self._members[self._key(product)] = product
                    waiting.append(product)

    def _key(self, renaming: Renaming) -> bytes:
        return renaming.facts[self._varying].tobytes()


def _add_the_likely(guesses: Iterable[Renaming], screen: Screen, likely: _Renamings, limit: Limit) -> None:
    """Add the guesses that hold in the sample, and their products."""
    for guess in guesses:
        if limit.is_up:
            return
        passed = screen.passed(guess) if likely.has_room_for(guess) else None
        if passed:
            likely.add(passed, before=[], after=[passed, *likely])


def _add_the_proven(engine: Engine, likely: _Renamings, proven: _Renamings, limit: Limit) -> None:
    """Add the likely renamings that are proven to be symmetries. The quick proof is tried on all before the slow ones.

    An image of a reachable state may not be reachable. So a product needs a proof of its own, unless its last factor
    holds in all states, or its first keeps the initial state, and so takes reachable states to reachable ones.
    """
    initial = engine.pack([engine.initial])
    prover = SymmetryProver(engine, limit)

    def moves_the_start(renaming: Renaming) -> bool:
        return not np.array_equal(renaming.image_of(initial), initial)

    guesses = sorted(likely, key=moves_the_start)
    universal: list[Renaming] = []
    keeping_the_start: list[Renaming] = []
    for prove in (prover.extent_by_structure, prover.extent_by_search):
        for guess in filter(proven.has_room_for, guesses):
            extent = prove(guess)
            if extent is Extent.UNPROVEN:
                continue
            if extent is Extent.ALL_STATES:
                universal.append(guess)
            if not moves_the_start(guess):
                keeping_the_start.append(guess)
            proven.add(guess, before=keeping_the_start, after=universal)
