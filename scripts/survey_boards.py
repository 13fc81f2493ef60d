"""How many of the public rulesheets with a two-dimensional board are drawn as one, as they are and scrambled.

    python scripts/survey_boards.py CORPUS [GAME...]
    python scripts/survey_boards.py FOLDER --show

A game counts only if the labelled facts are on a grid, with the labelled arguments as its coordinates.
`--show` needs no labels. It prints a drawing of each game with its facts, to be compared with the rules.
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.text import print_scene
from ggp.core.source import Source
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.geometry.shapes import name_in
from ggp.reasoner.game import prover_of
from ggp.reasoner.loading import on_prover

LABELS = Path(__file__).with_name("board_labels.txt")
TARGET = 0.8


def read_labels() -> dict[str, list[str]]:
    lines = LABELS.read_text(encoding="utf-8").splitlines()
    return {name: label for name, *label in (line.split() for line in lines if not line.startswith("#"))}


def grids_of(sheet: Rulesheet, scramble: bool) -> set[tuple[str, str]]:
    """The name of each kind of fact on a grid, with the number of its first coordinate. Some states are drawn too."""
    names = scrambled_names(sheet, rng := random.Random(1)) if scramble else {}
    if scramble:
        sheet = Rulesheet.read(Source.from_text(scrambled_text(sheet, names, rng)))
    artist = Artist(on_prover(sheet))
    original = {new: old for old, new in names.items()}
    for step in artist.design.sample.steps[:3]:
        artist.scene(step.after, step.before, step.moves)
        artist.choices(step.before, 0, step.legal[0])
    layers = (layer for grid in artist.design.layout.grids for layer in grid.layers if layer.space == "fact")
    return {(original.get(name := name_in(layer.shape), name), str(layer.x + 1)) for layer in layers}


def survey(paths: list[Path], labels: dict[str, list[str]], scramble: bool) -> float:
    counts = Counter[str]()
    for path in paths:
        grids = grids_of(Rulesheet.read(Source.from_file(path)), scramble)
        label = labels[path.stem]
        if label == ["unclear"]:
            continue
        kind, is_right = ("none", not grids) if label == ["none"] else ("board", tuple(label) in grids)
        counts.update([kind, f"right {kind}"] if is_right else [kind])
        if not is_right:
            print(f"  {path.stem}: labelled {' '.join(label)}, drawn {sorted(grids) or 'as a table'}", file=sys.stderr)
    share = counts["right board"] / max(1, counts["board"])
    print(
        f"{'Scrambled' if scramble else 'As published'}: {counts['right board']} of {counts['board']} boards are drawn "
        f"({share:.1%}); {counts['none'] - counts['right none']} of {counts['none']} games with none get a grid",
        flush=True,
    )
    return share


def show(path: Path) -> None:
    """The position at the end of a random game, or as far as the sample of random play goes."""
    game = on_prover(Rulesheet.read(Source.from_file(path)))
    artist = Artist(game)
    steps = artist.design.sample.steps
    last = next((step for step in steps if prover_of(game).is_terminal(step.after)), steps[-1])
    scene = artist.scene(last.after, last.before, last.moves)
    print(f"{path.stem}{' (joined)' * scene.are_joined}, after {' '.join(last.moves)}")
    print_scene(scene, game.roles, sys.stdout)
    print(" ", *sorted(piece.fact for piece in scene.pieces), end="\n\n", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("games", nargs="*", metavar="GAME", help="only these")
    parser.add_argument("--show", action="store_true", help="print the drawings of any rulesheets")
    arguments = parser.parse_args()
    labels = read_labels()
    if arguments.show:
        for path in sorted(x for x in arguments.corpus.glob("*/*") if x.suffix in (".kif", ".hrf")):
            if not arguments.games or path.stem in arguments.games:
                show(path)
        return 0
    paths = [path for path in sorted(arguments.corpus.glob("*/*.kif")) if path.stem in (arguments.games or labels)]
    if not paths:
        parser.error(f"{arguments.corpus} has none of the labelled rulesheets")
    return int(min(survey(paths, labels, scramble) for scramble in (False, True)) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
