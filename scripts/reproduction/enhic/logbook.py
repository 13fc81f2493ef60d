"""`Logbook`: the results so far, in a file with a line of JSON for each match."""

import contextlib
import json
from pathlib import Path

from reproduction.enhic.design import Design, Match, Trial
from reproduction.enhic.referee import Result


class Logbook:
    """A result is kept under the digest of its level and rules, so a file that has changed is played again."""

    def __init__(self, path: Path, design: Design) -> None:
        self._path = path
        self._design = design
        self._results: dict[tuple[Match, str], Result] = {}
        text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
        self._is_torn = bool(text) and not text.endswith("\n")
        for line in text.splitlines():
            with contextlib.suppress(ValueError, KeyError, TypeError):  # A damaged line's match is played again.
                entry = json.loads(line)
                match = Match(Trial(*(entry[name] for name in Trial._fields)), entry["player"])
                self._results[match, entry["digest"]] = Result(*(entry[name] for name in Result._fields))

    def result_of(self, match: Match) -> Result | None:
        return self._results.get((match, self._digest(match)))

    def add(self, match: Match, result: Result) -> None:
        digest = self._digest(match)
        entry = {**match.trial._asdict(), "player": match.player, **result._asdict(), "digest": digest}
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n" * self._is_torn + json.dumps(entry) + "\n")
        self._is_torn = False
        self._results[match, digest] = result

    def _digest(self, match: Match) -> str:
        return self._design.source_of(match.trial).digest[:16]
