"""Patterns of files among a tournament's games, such as `levels/*.txt`. Not every shell expands those."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from gamemaster.matches.fixture import GameLike
from ggp import UsageError
from ggp.wording import printable


def games_matching(game: GameLike, folder: Path = Path()) -> Sequence[GameLike]:
    """The files that a pattern stands for, in the order of their names. Any other game stands for itself."""
    if not isinstance(game, str) or not re.search(r"[*?[]", game) or os.path.isfile(game):  # noqa: PTH113
        return [game]
    found = glob.glob(os.path.expanduser(game), root_dir=folder)  # noqa: PTH111, PTH207 - it may be a whole path
    files = sorted(path for name in found if (path := folder / name).is_file())
    if not files:
        raise UsageError(f"no file matches {printable(game)}")
    return files
