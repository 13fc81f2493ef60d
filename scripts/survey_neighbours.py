"""How many of the public games on hexagons or graphs are drawn with their true neighbours, as they are and scrambled.

    python scripts/survey_neighbours.py CORPUS [--others]

A drawing is true if its cells touch, or are joined by a line, just where the game's label has neighbours.
`--others` lists the unlabelled games that are drawn as hexagons or graphs.
"""

import argparse
import contextlib
import itertools
import math
import random
import sys
from collections import Counter
from pathlib import Path

from ggp.boards.artist import Artist
from ggp.boards.scene import HEXAGONS, Scene
from ggp.core.source import Source
from ggp.core.terms import rename
from ggp.errors import RuleError
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.reasoner.loading import on_prover

TARGET = 0.8

_STEPS = "(<= (label ?a ?b) (or (car ?side ?a ?b) (cdr ?side ?a ?b)))"
_ADJACENT = "(<= (label ?a ?b) (adjacent ?a ?b))"
_ADJACENT_ON_A_GRID = "(<= (label ?x ?y ?u ?v) (adjacent ?x ?y ?u ?v))"
_COPOLYMER = "(<= (label ?x ?y ?u ?v) (connected ?x ?y ?u ?v) (validcell ?x ?y) (validcell ?u ?v))"
_MAJORITIES = """(then a b) (then b c) (then c d) (then d e) (then e f) (then f g) (then g h) (then h i)
(up 1 2) (up 2 3) (up 3 4) (up 4 5) (up 5 6) (up 6 7) (up 7 8) (up 8 9)
(<= (open ?x ?y) (row ?x) (col ?y) (not (oob ?x ?y)))
(<= (label ?x ?y ?x ?v) (open ?x ?y) (up ?y ?v) (open ?x ?v))
(<= (label ?x ?y ?u ?y) (open ?x ?y) (then ?x ?u) (open ?u ?y))
(<= (label ?x ?y ?u ?v) (open ?x ?y) (then ?x ?u) (up ?v ?y) (open ?u ?v))"""

LABELS = {
    "checkLines": _ADJACENT,
    **{f"chineseCheckers{players}": _STEPS for players in (1, 2, 3, 4, 6)},
    "circlesolitaire": "(<= (label ?a ?b) (adj ?a ?b))",
    "coloredtrails": "(<= (label ?a ?b) (movable ?a ?b))",
    "copolymer_4": _COPOLYMER,
    "copolymer_4_pie": _COPOLYMER,
    "crisscross": "(<= (label ?a ?b) (car ?side ?a ?b))",
    "crissrace": "(<= (label ?a ?b) (car ?side ?a ?b))",
    "crossers3": "(<= (label ?x ?y ?u ?v) (possiblenextpos ?role ?x ?y ?u ?v))",
    "hex": _ADJACENT_ON_A_GRID,
    "hexPie": _ADJACENT_ON_A_GRID,
    "hidato19": _ADJACENT,
    "hidato37": _ADJACENT,
    "laikLee_hex": "(<= (label ?x ?y ?u ?v) (neighbour ?x ?y ?u ?v))",
    "majorities": _MAJORITIES,
    "merrills": _ADJACENT_ON_A_GRID,
    "qyshinsu": "(<= (label ?a ?b) (diff ?a ?b 1))",
    "solitaireChineseCheckers": _STEPS,
    "zhadu": "(<= (label ?a ?b) (bordering ?a ?b))",
}
"""The games on hexagons or graphs, each with rules for its neighbours. Model-labelled, from the rulesheets."""


def drawn_links(scene: Scene) -> set[frozenset[str]]:
    """The pairs of cells that a reader of the drawing takes for neighbours."""
    chart = scene.boards[0].chart if scene.boards else None
    if chart and scene.style == HEXAGONS:
        pairs = itertools.combinations(chart.spots, 2)
        return {frozenset(pair) for pair in pairs if math.dist(*map(chart.spots.__getitem__, pair)) < 1.1}
    return set(map(frozenset, chart.lines)) if chart else set()


def first_scene(sheet: Rulesheet) -> Scene:
    artist = Artist(on_prover(sheet))
    return artist.scene(artist.design.sample.initial)


def judge(path: Path, label: str, scramble: bool) -> str:
    """`true`, `false` if the drawing has a link that the label lacks, and otherwise `missed`."""
    sheet = Rulesheet.read(Source.from_file(path))
    labelled = on_prover(Rulesheet.read(Source.from_text(f"{sheet.kif}\n{label}")))
    names = scrambled_names(sheet, rng := random.Random(1)) if scramble else {}
    if scramble:
        sheet = Rulesheet.read(Source.from_text(scrambled_text(sheet, names, rng)))
    size = 2 if "(label ?x" in label else 1
    rows = (
        fact.args for fact in labelled.query(labelled.initial, "(label ?x ?y ?u ?v)" if size == 2 else "(label ?a ?b)")
    )
    true = {frozenset(rename(" ".join(("0", *cell)), names) for cell in (row[:size], row[size:])) for row in rows}
    links = drawn_links(first_scene(sheet))
    if not links <= true:
        return "false"
    return "true" if links == {link for link in true if len(link) == 2} else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--others", action="store_true")
    arguments = parser.parse_args()
    paths = {path.stem: path for path in sorted(arguments.corpus.glob("*/*.kif"))}
    if not paths.keys() >= LABELS.keys():
        parser.error(f"{arguments.corpus} lacks some of the labelled rulesheets")
    is_met = True
    for scramble in (False, True):
        verdicts = {name: judge(paths[name], label, scramble) for name, label in LABELS.items()}
        counts = Counter(verdicts.values())
        rest = ", ".join(f"{name} {verdict}" for name, verdict in verdicts.items() if verdict != "true")
        print(f"{'Scrambled' if scramble else 'As published'}: {counts['true']} of {len(LABELS)} are true; {rest}")
        is_met &= counts["true"] >= TARGET * len(LABELS) and not counts["false"]
    for name, path in paths.items() if arguments.others else ():
        with contextlib.suppress(RuleError):
            if name not in LABELS and drawn_links(scene := first_scene(Rulesheet.read(Source.from_file(path)))):
                print(f"{name} is drawn as {scene.style}", flush=True)
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
