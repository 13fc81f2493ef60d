"""The folder that the pages go into."""

import shutil
from importlib import resources
from pathlib import Path

from gamemaster.publishing.pages import INDEX, PLAYERS, REPLAY
from ggp import RecordError, UsageError
from ggp.records.files import prepare_folder, write_file

MATCHES = "matches"
LOGS = "logs"
SOURCES = "sources"

_STATIC = "static"
_MARK = ".published"
_FOLDERS = (MATCHES, PLAYERS, LOGS, SOURCES, _STATIC)


class Site:
    """A folder for pages, cleared of those that were published there before. Files of other names are left alone."""

    def __init__(self, path: Path, tournament: Path) -> None:
        if tournament.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"{path} holds the tournament itself, which would be published too: choose another folder")
        taken = [name for name in (INDEX, REPLAY, *_FOLDERS) if (path / name).exists()]
        if taken and not (path / _MARK).exists():
            raise UsageError(f"{path} has its own {taken[0]}, which would be overwritten: choose another folder")
        self._path = path
        self._prepared: set[Path] = set()
        self.write(_MARK, b"gamemaster publish replaces the pages in this folder.\n")
        try:
            for name in set(taken).intersection(_FOLDERS):
                shutil.rmtree(path / name)
        except OSError as failure:
            raise RecordError(f"cannot clear {path}: {failure.strerror or failure}") from None
        self._copy_the_viewer()

    def write(self, name: str, content: bytes) -> None:
        path = self._path / name
        if path.parent not in self._prepared:
            prepare_folder(path.parent)
            self._prepared.add(path.parent)
        write_file(path, content)

    def _copy_the_viewer(self) -> None:
        """Copy the live page's scripts and styles, and the two files that show a replay with them."""
        own = resources.files(__package__)
        self.write(REPLAY, own.joinpath(REPLAY).read_bytes())
        for file in [own.joinpath("published.js"), *resources.files("gamemaster.web").joinpath(_STATIC).iterdir()]:
            if not file.name.endswith(".html"):
                self.write(f"{_STATIC}/{file.name}", file.read_bytes())
