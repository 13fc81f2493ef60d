"""The score of a video game, as it stands and as the competition reports it."""

import numpy as np

from ggp.core.game import Game, State, own_facts
from ggp.vgdl.game import video_engine_of
from ggp.vgdl.layout import Status

DISQUALIFIED_SCORE = -1000


def score_in(game: Game, state: State) -> int:
    """The score in a state. This is far quicker than `observe`, which also lists the sprites."""
    packed = video_engine_of(game).bytes_of(own_facts(game, state))
    return int(np.frombuffer(packed, Status.dtype, count=1)["score"][0])


def reported_score(score: int, *, has_won: bool, is_disqualified: bool) -> int:
    """The final score as the competition reports it, where a win has at least 1."""
    if is_disqualified:
        return DISQUALIFIED_SCORE
    return max(1, score) if has_won else score
