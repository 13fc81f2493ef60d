"""How many of the public board games for two roles get a geometry, as they are and scrambled.

    python scripts/survey_geometry.py CORPUS [GAME...]

A board game is one that is labelled as a grid or as `other`. One whose circuit is not built in a few seconds has no
geometry, and is not tried again scrambled. Each geometry must be fit for a model's file.
"""

import argparse
import itertools
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import msgspec
from survey_boards import read_labels

from ggp.core.game import engine_of
from ggp.core.source import Source
from ggp.evaluation.models.checks import check_design
from ggp.evaluation.network.design import Design
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.geometry.deriving import geometry_of
from ggp.geometry.geometry import Geometry
from ggp.reasoner.loading import build_limit, on_prover, with_engine

TARGET = 0.8
BUILD_SECONDS = 4.0


class Counts(NamedTuple):
    """What a geometry should have as many of, whatever the names in the rules."""

    cells: int
    tuples: int
    mirrors: int


class Outcome(NamedTuple):
    """What came of one rulesheet."""

    has_circuit: bool = False
    counts: Counts | None = None
    seconds: float = 0

    def __str__(self) -> str:
        if not self.counts:
            return "no geometry" if self.has_circuit else "no circuit"
        cells, tuples, mirrors = self.counts
        return f"{cells} cells, {tuples} tuples, {'a' if mirrors else 'no'} mirror"


def scrambled(sheet: Rulesheet) -> Rulesheet:
    rng = random.Random(1)
    return Rulesheet.read(Source.from_text(scrambled_text(sheet, scrambled_names(sheet, rng), rng)))


def outcome_of(sheet: Rulesheet, build_seconds: float) -> Outcome:
    game = with_engine(on_prover(sheet), "auto", build_limit(build_seconds))
    if game.engine != "circuit":
        return Outcome()
    started = time.process_time()
    geometry = geometry_of(game)
    seconds = time.process_time() - started
    if not geometry:
        return Outcome(True, None, seconds)
    stored = msgspec.json.decode(msgspec.json.encode(geometry), type=Geometry)
    vocabulary = engine_of(game).vocabulary
    assert vocabulary
    moves = tuple(tuple(vocabulary.moves[first:end]) for first, end in itertools.pairwise(vocabulary.first_move))
    check_design(Design(game.roles, (), (), moves, stored))
    return Outcome(True, Counts(geometry.board.cells, len(geometry.tuples), int(bool(geometry.mirror))), seconds)


def summarise(pairs: list[tuple[Outcome, Outcome]]) -> float:
    """Print the totals. Returns the lower of the two shares of games with a geometry."""
    shares = []
    for title, outcomes in zip(("As published", "Scrambled"), zip(*pairs, strict=True), strict=True):
        found = [own.counts for own in outcomes if own.counts]
        seconds = [own.seconds for own in outcomes if own.has_circuit] or [0]
        shares.append(len(found) / len(outcomes))
        print(
            f"{title}: {len(found)} of {len(outcomes)} games get a geometry ({shares[-1]:.1%}), "
            f"{sum(own.mirrors for own in found)} with a mirror; "
            f"{sum(not own.has_circuit for own in outcomes)} have no circuit; "
            f"processor time {statistics.median(seconds):.2f} s at the median, and {max(seconds):.2f} s at most"
        )
    both = [(one.counts, other.counts) for one, other in pairs if one.counts and other.counts]
    same = Counter(
        name for pair in both for name, one, other in zip(Counts._fields, *pair, strict=True) if one == other
    )
    print(
        f"Of {len(both)} with a geometry both ways, {sum(one == other for one, other in both)} have the same counts: "
        + ", ".join(f"{same[name]} of {name}" for name in Counts._fields)
    )
    return min(shares)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("games", nargs="*", metavar="GAME", help="only these")
    parser.add_argument("--seconds", type=float, default=BUILD_SECONDS, help="the time for building each circuit")
    arguments = parser.parse_args()
    boards = {name for name, label in read_labels().items() if label not in (["none"], ["unclear"])}
    wanted = boards.intersection(arguments.games or boards)
    pairs = []
    for path in sorted(path for path in arguments.corpus.glob("*/*.kif") if path.stem in wanted):
        sheet = Rulesheet.read(Source.from_file(path))
        if len(sheet.roles) == 2:
            published = outcome_of(sheet, arguments.seconds)
            disguised = outcome_of(scrambled(sheet), arguments.seconds) if published.has_circuit else published
            pairs.append((published, disguised))
            difference = f"; scrambled, {disguised}" if str(disguised) != str(published) else ""
            print(f"  {path.stem}: {published}{difference} ({published.seconds:.2f} s)", file=sys.stderr)
    if not pairs:
        parser.error(f"{arguments.corpus} has none of the labelled board games for two roles")
    return int(summarise(pairs) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
