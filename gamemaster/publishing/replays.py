"""A match as one file, from which `published.js` makes all that the live page would ask its server for."""

import json
from collections.abc import Hashable, Iterator, Sequence

from gamemaster.web.catalogue import Catalogue
from gamemaster.web.replay import Replay
from gamemaster.web.summaries import Json
from ggp import GGPError
from ggp.records.record import MatchRecord, recorded_rules

_STEPS_FOR_A_CIRCUIT = 5000
"""From so many steps of one game on, building its circuit takes less time than it saves."""


class ReplayWriter:
    """Makes the files of matches. `steps` says how many steps there will be of each game."""

    def __init__(self, catalogue: Catalogue, steps: dict[str, int]) -> None:
        self._catalogue = catalogue
        self._steps = steps

    def file_of(self, record: MatchRecord, title: str) -> bytes:
        """The file of a record that is fit to be published, or one that says why it cannot be replayed."""
        try:
            rules = self._catalogue.rules_in_record(record.game, recorded_rules(record))
            replay = Replay(rules, is_fast=self._steps[record.game] >= _STEPS_FOR_A_CIRCUIT)
            things: dict[Hashable, int] = {}
            content = {
                "match": replay.details(record) | _as_published(title),
                "frames": list(_changes([replay.frame(record, step) for step in range(len(record.moves) + 1)], things)),
                "things": list(things),
            }
        except GGPError as failure:
            content = {"error": str(failure)}
        return json.dumps(content, default=vars, separators=(",", ":")).encode()


def _as_published(title: str) -> Json:
    tournament = {"id": "", "name": title}
    return {"replay": "", "tournament": tournament, "has_hints": False, "has_analysis": False, "is_published": True}


def _changes(frames: Sequence[Json], things: dict[Hashable, int]) -> Iterator[Json]:
    """Each frame with only those parts of its scene that have changed. Pieces and sprites become their numbers."""

    def numbers(items: Sequence[Hashable]) -> list[int]:
        return [things.setdefault(item, len(things)) for item in items]

    before: Json = {}
    for frame in frames:
        scene = frame["scene"]
        now = {**vars(scene), "pieces": numbers(scene.pieces), "looks": numbers(scene.looks)}
        if scene.screen:
            now["screen"] = {**vars(scene.screen), "sprites": numbers(scene.screen.sprites)}
        yield frame | {
            "replay": "",
            "scene": {key: x for key, x in now.items() if key not in before or before[key] != x},
        }
        before = now
