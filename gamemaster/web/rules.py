"""The rules of a game in either language, and all that the page makes from them."""

import functools
import itertools
import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gamemaster.matches.seeds import checked_seed
from gamemaster.playtests.api import run_playtest
from gamemaster.playtests.findings import Playtest
from gamemaster.playtests.wording import summary
from gamemaster.web.refusals import FaultyRules
from gamemaster.web.summaries import Json
from ggp import Game
from ggp.analysis.hints import BUILD_SECONDS
from ggp.authoring.check import check, static_problems
from ggp.authoring.video_check import check_video_game
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.scene import Scene
from ggp.boards.video.artist import VideoArtist
from ggp.core.game import facts_of, state_of
from ggp.core.source import Problem, Source, SourceError
from ggp.evaluation.models.folder import Found, find_model
from ggp.gdl.rulesheet import Rulesheet
from ggp.reasoner.loading import build_limit, on_prover, with_engine
from ggp.vgdl.game import VideoGame
from ggp.vgdl.reading.reader import problems_in, read
from ggp.vgdl.source import VgdlSource, is_vgdl
from ggp.wording import printable

_WORDS_OF_A_TITLE = 5
_CHECKING_SECONDS = 1.0
_MOST_PROBLEMS = 100
_EXCERPT = 80


class Rules(ABC):
    """One game, and what is made from it when it is first needed."""

    text: str
    """The rules as a record holds them."""
    digest: str
    roles: Sequence[str]
    problems: list[Json]
    """What reading the rules shows to be wrong."""
    has_hidden_information = False
    is_video = False
    can_be_analysed = True

    @property
    @abstractmethod
    def game(self) -> Game: ...

    @property
    def fast_game(self) -> Game:
        return self.game

    @property
    @abstractmethod
    def artist(self) -> Artist | VideoArtist: ...

    @property
    @abstractmethod
    def about(self) -> str:
        """A description of the game, if it has one."""

    @abstractmethod
    def first_scene(self) -> Scene: ...

    @property
    @abstractmethod
    def all_problems(self) -> list[Json]:
        """The problems of the rules, including those that only random play shows."""

    def model_in(self, models: Path | None) -> Found | None:
        """The game's model in a folder, as it is now."""
        return None

    def playtest(self, name: str, seconds: float, on_progress: Callable[[float], None]) -> Json:
        """The summary and the page of a playtest."""
        found, page = run_playtest({name: self.game}, seconds, checked_seed(None), on_progress)
        assert isinstance(found, Playtest)
        return {"summary": summary(found), "page": page().decode()}


class GdlRules(Rules):
    """A rulesheet in GDL."""

    def __init__(self, source: Source, path: Path | None, is_trusted: bool) -> None:
        sheet, problems = (Rulesheet.read(source), []) if is_trusted else static_problems(source)
        self.problems = _described(source, problems)
        if not sheet:
            raise FaultyRules(source.describe(next(x for x in problems if x.severity == "error")), self.problems)
        self.text = sheet.kif
        self.digest = sheet.digest
        self.roles = sheet.roles
        self.has_hidden_information = sheet.has_hidden_information
        self._sheet = sheet
        self._game = on_prover(sheet)
        self._path = path
        self._is_trusted = is_trusted
        self._lock = threading.Lock()

    @property
    def game(self) -> Game:
        return self._game

    @functools.cached_property
    def fast_game(self) -> Game:
        return with_engine(self.game, "auto", build_limit(BUILD_SECONDS))

    @property
    def artist(self) -> Artist:
        with self._lock:
            return self._artist

    @property
    def about(self) -> str:
        """That of its hints, or else its first comment if that is more than a title."""
        comment = summary_in(self._sheet.source.text)
        return self.artist.about or (comment if len(comment.split()) > _WORDS_OF_A_TITLE else "")

    def first_scene(self) -> Scene:
        return self.artist.scene(facts_of(self.game.initial))

    @functools.cached_property
    def all_problems(self) -> list[Json]:
        source = self._sheet.source
        return [] if self._is_trusted else _described(source, check(source, seconds=_CHECKING_SECONDS).problems)

    def model_in(self, models: Path | None) -> Found | None:
        """The folder was checked at the start, and a file that was damaged since is passed over."""
        return find_model(models, self._sheet, on_damage=lambda _: None) if models else None

    @functools.cached_property
    def _artist(self) -> Artist:
        artist = artist_for(self.game, self._path)
        assert isinstance(artist, Artist)
        return artist


class VideoRules(Rules):
    """One level of a video game. Listing it loads no kernels, for which those who play only GDL should not wait."""

    is_video = True

    def __init__(self, source: VgdlSource) -> None:
        try:
            self._reading = read(source)
        except SourceError as failure:
            raise FaultyRules(str(failure), _described_in_files(problems_in(source))) from None
        description, outlook, warnings = self._reading
        self.text = source.text
        self.digest = source.digest
        self.problems = _described_in_files(warnings)
        self._source = source
        self._artist = VideoArtist(description, outlook, lambda state: self.game.observe(state_of(self.game, state)))
        self.roles = self._artist.roles
        self.can_be_analysed = not outlook.has_chance  # With chance in each tick, a short search shows nothing.

    @functools.cached_property
    def game(self) -> Game:
        return VideoGame(self._source, self._reading)

    @property
    def artist(self) -> VideoArtist:
        return self._artist

    @property
    def about(self) -> str:
        """The comments at the top of its rules."""
        return printable(" ".join(_prose_at_the_top(self.text)), 2000)

    def first_scene(self) -> Scene:
        return self._artist.picture()

    @functools.cached_property
    def all_problems(self) -> list[Json]:
        return _described_in_files(check_video_game([self._source], seconds=_CHECKING_SECONDS).problems)


def rules_from(source: Source, path: Path | None = None, *, is_trusted: bool = False) -> Rules:
    """The rules in a source. Raises `FaultyRules` with all their errors."""
    return VideoRules(source) if isinstance(source, VgdlSource) else GdlRules(source, path, is_trusted)


def summary_in(text: str) -> str:
    """The first comment at the top that has words, and is no address."""
    return printable(next(_prose_at_the_top(text), ""), 160)


def _prose_at_the_top(text: str) -> Iterator[str]:
    marks = "#" if is_vgdl(text) else ";%"
    for line in itertools.takewhile(lambda line: line.strip()[:1] in marks, text[:2000].split("\n")):
        if re.search(r"[^\W\d_]{3}", line) and not re.search(r"://|www\.", line):
            yield line.strip(f" \t{marks}")


def _described_in_files(problems: Sequence[tuple[Source, Problem]]) -> list[Json]:
    return [shown for file, problem in problems[:_MOST_PROBLEMS] for shown in _described(file, [problem])]


def _described(source: Source, problems: list[Problem]) -> list[Json]:
    """Problems as the page shows them, each with its line of the rules split at the fault."""
    lines = source.text.split("\n")
    shown = list[Json]()
    for (line, column), severity, message, moves in problems[:_MOST_PROBLEMS]:
        text = re.sub(r"\s", " ", lines[min(line, len(lines)) - 1])
        parts = [printable(part) for part in (text[: column - 1].lstrip()[-_EXCERPT:], text[column - 1 :])]
        heading = f"{printable(source.name)}:{line}:{column}: {severity}: {printable(message, 2000)}"
        shown.append({"severity": severity, "heading": heading, "excerpt": parts, "moves": printable(moves or "", 500)})
    return shown
