"""The entries of a tournament, one by one or by the folder.

An entry that cannot be read is kept with its fault, so that all faults can be told at once.
"""

import dataclasses
import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ggp import Player, UsageError
from ggp.hosting.factories import MissingFactory, entry_points
from ggp.hosting.spec import Entrant, parse_player, read_player_file, split_label
from ggp.players.registry import BUILT_IN
from ggp.wording import printable

PlayerLike = str | Player | tuple[str, str | Player]
PlayersLike = Sequence[PlayerLike] | Mapping[str, str | Player]

ENTRY_FILE = "player.py"

_PATTERN = re.compile(r"(?P<files>[^=]*[*?[][^=]*?\.py)(?::(?P<name>[^:]*)(?::(?P<options>.*))?)?", re.IGNORECASE)


def entrants_of(players: PlayersLike, folder: Path = Path()) -> list[Entrant]:
    """The entrants that a user has named. Files are looked for from `folder`."""
    listed = [players] if isinstance(players, str | Player | os.PathLike) else players
    named = listed.items() if isinstance(listed, Mapping) else listed
    return [entrant for player in named for entrant in _labelled(player, folder)]


def _labelled(player: PlayerLike | Entrant | os.PathLike[str], folder: Path) -> list[Entrant]:
    if isinstance(player, Entrant):
        return [player]
    label, named = (str(player[0]), player[-1]) if isinstance(player, tuple) else ("", player)
    if not isinstance(named, str | os.PathLike):
        entrants = [parse_player(named)]
    else:
        text = os.fspath(named).strip()
        own_label, text = ("", text) if _is_folder(text, folder) else split_label(text)
        label = label or own_label
        entrants = list(_named_by(text, folder))
    if not label:
        return entrants
    if len(entrants) > 1:
        raise UsageError(f"{printable(label)} is the label of one player, and not of {len(entrants)}")
    return [dataclasses.replace(entrants[0], label=label)]


def _named_by(text: str, folder: Path) -> Iterator[Entrant]:
    pattern = _PATTERN.fullmatch(text)
    if _is_folder(text, folder):
        yield from _in_folder(Path(text), folder)
    elif pattern and not os.path.isfile(folder / pattern["files"]):  # noqa: PTH113 - Path raises on over-long names
        yield from _matching(pattern["files"], pattern["name"] or "", pattern["options"] or "", folder)
    else:
        try:
            yield parse_player(text, folder)
        except UsageError as fault:
            yield Entrant(text, text, MissingFactory(str(fault)))


def _is_folder(text: str, folder: Path) -> bool:
    """Whether a text names a folder. The name of a player comes first, so `./mcts` is the way to name that folder."""
    is_a_name = not text or text.lower() in BUILT_IN or text in entry_points()
    return not is_a_name and os.path.isdir(folder / os.path.expanduser(text))  # noqa: PTH111, PTH112


def _in_folder(written: Path, folder: Path) -> Iterator[Entrant]:
    """The entry that a folder is, or else one for each folder and each Python file in it."""
    path = folder / written.expanduser()
    if (path / ENTRY_FILE).is_file():
        yield _in_file(path.resolve().name, written / ENTRY_FILE, "", "", folder)
        return
    children = [child for child in _visible_in(path) if child.is_dir() or child.suffix == ".py"]
    if not children:
        raise UsageError(f"the folder {written} has no entry: neither a folder nor a Python file")
    for child in children:
        if not child.is_dir():
            yield _in_file(child.stem, written / child.name, "", "", folder)
            continue
        files = [file.name for file in _visible_in(child) if file.suffix == ".py"]
        name = files[0] if len(files) == 1 else ENTRY_FILE
        yield _in_file(child.name, written / child.name / name, "", "", folder)


def _visible_in(path: Path) -> list[Path]:
    """What a folder holds, without what Python, an archiver or the system has put there."""
    return sorted(path.glob("[!._]*"), key=lambda child: child.name)


def _matching(pattern: str, name: str, options: str, folder: Path) -> Iterator[Entrant]:
    """An entry for each file that a pattern matches, named by what the first wildcard stands for."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111 - Path would drop a final slash
    found = sorted(glob.glob(pattern, root_dir=folder))  # noqa: PTH207 - it may be a whole path
    if not found:
        raise UsageError(f"no file matches {printable(pattern)}")
    varying = next(place for place, part in enumerate(Path(pattern).parts) if glob.has_magic(part))
    for file in map(Path, found):
        yield _in_file(file.parts[varying].removesuffix(".py"), file, name, options, folder)


def _in_file(label: str, written: Path, name: str, options: str, folder: Path) -> Entrant:
    text = f"{written.as_posix()}:{name}:{options}".rstrip(":")
    try:
        return Entrant(label, text, read_player_file(folder / written.expanduser(), name, options))
    except UsageError as fault:
        return Entrant(label, text, MissingFactory(str(fault)))
