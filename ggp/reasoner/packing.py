"""A game in a form that can go to another process or machine."""

import pickle
from typing import TypeAlias

import cloudpickle

from ggp.core.game import Game
from ggp.errors import UsageError
from ggp.reasoner.game import rules_if_any
from ggp.reasoner.loading import game_in, source_in
from ggp.vgdl.game import VideoGame
from ggp.wording import describe_failure

PackedGame: TypeAlias = str | bytes
"""The text of a game's rules, or the pickle of a game that has none."""


def pack_game(game: Game) -> PackedGame:
    """Pack a game. An engine that is defined in a script or a notebook takes its class along."""
    sheet = rules_if_any(game)
    if sheet:
        return sheet.kif
    if isinstance(game, VideoGame):
        return game.source.text
    try:
        return bytes(cloudpickle.dumps(game))
    except Exception as failure:
        raise UsageError(f"a match needs a copy of {game.name}, and its engine cannot be pickled: {failure}") from None


def unpack_game(packed: PackedGame, source_name: str = "game") -> Game:
    """A game that can be played at once. One in GDL is on the prover."""
    if isinstance(packed, str):
        return game_in(source_in(packed, source_name))
    try:
        game: Game = pickle.loads(packed)
    except Exception as failure:
        raise UsageError(f"the game's engine could not be copied here: {describe_failure(failure)}") from None
    return game
