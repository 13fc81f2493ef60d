"""`ggp convert`, `ggp show` and `ggp explain`."""

import dataclasses
import itertools
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ggp.authoring.convert import to_standard_kif
from ggp.authoring.explain import explain
from ggp.boards.finding import artist_for
from ggp.boards.text import print_scene
from ggp.cli.printing import by_role, wrap_terms
from ggp.cli.shell import DONE, Arguments, print_json
from ggp.core.game import Game, JointMove, State, checked_moves, engine_of, facts_of, legal_moves, score, states_along
from ggp.core.terms import Term
from ggp.errors import UsageError
from ggp.gdl.question import moves_in
from ggp.gdl.rulesheet import Rulesheet
from ggp.library import find_source
from ggp.reasoner.game import rules_of
from ggp.reasoner.loading import load
from ggp.records.files import write_file
from ggp.vgdl.game import VideoGame
from ggp.vgdl.source import VgdlSource, needs_gdl
from ggp.wording import counted, printable

_DEEPEST_INDENT = 30


def convert_rules(arguments: Arguments) -> int:
    """Run `ggp convert`."""
    source = find_source(arguments.game)
    if isinstance(source, VgdlSource):
        raise needs_gdl("converting to KIF", Path(source.name).stem)
    text = to_standard_kif(Rulesheet.read_and_warn(source, stacklevel=1))
    if not arguments.out:
        print(text, end="")
    elif arguments.out.exists() and arguments.out.samefile(source.name):
        raise UsageError(f"{arguments.out} is the rulesheet itself, whose comments would be lost")
    else:
        write_file(arguments.out, text.encode())
    return DONE


def show_state(arguments: Arguments) -> int:
    """Run `ggp show`."""
    game, state = _position(arguments)
    is_terminal = game.is_terminal(state)
    legal = [() for _ in game.roles] if is_terminal else legal_moves(game, state)
    has_goals = is_terminal or any(engine_of(game).goal_values(facts_of(state)))
    goals = _goals(game, state) if has_goals else None
    if arguments.json:
        print_json(
            {
                "roles": game.roles,
                "facts": game.facts(state),
                "legal": legal,
                "terminal": is_terminal,
                "goals": goals,
                "score": game.observe(state).score if isinstance(game, VideoGame) else None,
            }
        )
        return DONE
    _print_board(game, state)
    if isinstance(game, VideoGame):
        _print_sight(game, state)
        return DONE
    print("Facts")
    for _, facts in itertools.groupby(game.facts(state), lambda fact: fact.name):
        _print_terms(facts)
    if not is_terminal:
        for role, moves in zip(game.roles, legal, strict=True):
            print(f"{printable(role)} has {counted(len(moves), 'legal move')}")
            _print_terms(moves)
    print("The game is over." if is_terminal else "The game is not over.")
    if goals:
        print("Goals:", printable(by_role(game.roles, goals), 2000))
    return DONE


def explain_sentence(arguments: Arguments) -> int:
    """Run `ggp explain`."""
    game, state = _position(arguments)
    if isinstance(game, VideoGame):
        raise needs_gdl("explaining a sentence", game.name)
    moves: JointMove = ()
    if arguments.does is not None:
        moves = checked_moves(game, state, " ".join(moves_in(arguments.does, rules_of(game))))
    holds, steps = explain(game, state, arguments.sentence, moves, arguments.depth)
    if arguments.json:
        print_json({"holds": holds, "steps": [step._asdict() for step in steps]})
        return DONE
    print("It holds." if holds else "It does not hold.")
    for step in steps:
        place = f", line {step.line}" if step.line else ""
        print(f"{'  ' * min(step.depth, _DEEPEST_INDENT)}{printable(step.sentence, 2000)}  ; {step.reason}{place}")
    return DONE


def _position(arguments: Arguments) -> tuple[Game, State]:
    """The game and the state after `--after`. A few states are not worth building a circuit for."""
    game = load(arguments.game, engine="prover")
    *_, state = states_along(game, arguments.after)
    return game, state


def _goals(game: Game, state: State) -> Sequence[int]:
    """The goals in a state. A flawed goal gets a warning only at the end, since only there must it be sound."""
    if game.is_terminal(state):
        return game.goals(state)
    return score(game, state)[0]


def _print_board(game: Game, state: State) -> None:
    source = game.source if isinstance(game, VideoGame) else rules_of(game).source
    scene = artist_for(game, Path(source.name)).scene(facts_of(state))
    rings = [table for table in scene.tables if table.ring]
    print_scene(dataclasses.replace(scene, counters=[], tables=rings), game.roles, sys.stdout)


def _print_sight(game: VideoGame, state: State) -> None:
    """A video game has hundreds of facts, and chance has over a thousand moves. `--json` lists them."""
    seen = game.observe(state)
    print(f"Tick     {seen.tick}")
    print(f"Score    {seen.score}")
    print(f"Holds    {_amounts(seen.resources)}")
    print(f"Sprites  {_amounts(Counter(sprite.type for sprite in seen.sprites))}")
    if game.is_terminal(state):
        print(f"The game is {'won' if seen.won else 'lost'}, with the goal {game.goals(state)[0]}.")
        return
    moves, *of_chance = legal_moves(game, state)
    print(f"Moves    {' '.join(moves)}")
    for rolls in of_chance:
        print(f"Chance   (roll 0) to (roll {len(rolls) - 1})")
    print("The game is not over.")


def _amounts(amounts: Counter[str]) -> str:
    return printable(", ".join(f"{name} {amount}" for name, amount in amounts.items()), 5000) or "nothing"


def _print_terms(terms: Iterable[Term]) -> None:
    width = shutil.get_terminal_size().columns - 2
    for line in wrap_terms((printable(term, 2000) for term in terms), width):
        print(" ", line)
