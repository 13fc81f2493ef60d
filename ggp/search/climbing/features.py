"""The relations by which a rulesheet tells of its avatar, portals, resources, other characters and score."""

import functools
import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ggp.core.game import Game
from ggp.core.source import Source
from ggp.core.terms import Term, parts_of
from ggp.gdl.rules import PROBE
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.weights import weight_value
from ggp.reasoner.game import rules_if_any
from ggp.runtime.arrays import Doubles, Longs

AVATAR, PORTAL, RESOURCE, NPC, HELD, SCORE = range(6)
_PROBED = ("arcade_avatar", "arcade_portal", "arcade_resource", "arcade_npc", "arcade_held", "arcade_score")
_ARGUMENTS = {
    **dict(zip(_PROBED, ("?x ?y", "?x ?y", "?x ?y", "?who", "?item", "?points"), strict=True)),
    "arcade_idle": "?move",
    "arcade_link": "?x1 ?y1 ?x2 ?y2",
}

Place: TypeAlias = tuple[str, ...]
Distance: TypeAlias = Callable[[Place, Place], float]


class Sightings(NamedTuple):
    """The probes that hold in some states, as pairs."""

    size: int
    """The number of states."""
    states: Longs
    probes: Longs


def _question(sheet: Rulesheet | None, relation: str, role: str) -> str | None:
    """The sentence that asks for a relation, if the rules have it. It may take a role as its first argument."""
    for arguments in (_ARGUMENTS[relation].split(), [role, *_ARGUMENTS[relation].split()]):
        if sheet and (relation, len(arguments)) in sheet.definitions:
            return f"({relation} {' '.join(arguments)})"
    return None


def with_feature_probes(sheet: Rulesheet, role: str) -> Rulesheet:
    """The rules with a probe for each instance of the relations. If they have none, that is the same sheet."""
    questions = {relation: _question(sheet, relation, role) for relation in _PROBED}
    rules = [f"(<= ({PROBE[0]} ({name} {_ARGUMENTS[name]})) {asked})" for name, asked in questions.items() if asked]
    return Rulesheet(Source(sheet.source.name, "\n".join([sheet.kif, *rules]))) if rules else sheet


def has_score(game: Game, role: str) -> bool:
    """Whether the rules keep a score for a role."""
    return _question(rules_if_any(game), "arcade_score", role) is not None


def declared(game: Game, relation: str, role: str) -> list[tuple[Term, ...]]:
    """The arguments, without the role, with which a relation holds in the initial state."""
    question = _question(rules_if_any(game), relation, role)
    arity = len(_ARGUMENTS[relation].split())
    return [answer.args[-arity:] for answer in game.query(game.initial, question)] if question else []


def euclidean(start: Place, end: Place) -> float:
    """The straight distance between two places."""
    return math.dist(map(weight_value, start), map(weight_value, end))


def squared(start: Place, end: Place) -> float:
    """The square of the straight distance."""
    return euclidean(start, end) ** 2


def by_path(links: Iterable[Sequence[str]]) -> Distance:
    """The fewest links from one place to another. With no way at all, it is one more than the longest could be."""
    sources: dict[Place, list[Place]] = defaultdict(list)
    for x1, y1, x2, y2 in links:
        sources[x2, y2].append((x1, y1))

    @functools.cache
    def steps_to(end: Place) -> dict[Place, int]:
        steps = {end: 0}
        queue = deque([end])
        while queue:
            place = queue.popleft()
            for source in sources.get(place, ()):
                if source not in steps:
                    steps[source] = steps[place] + 1
                    queue.append(source)
        return steps

    return lambda start, end: steps_to(end).get(start, len(sources) + 1)


class Features:
    """Turns sightings into one number for each state. `probes` has the text of each, and may grow."""

    def __init__(self, probes: Sequence[str], distance: Distance) -> None:
        self._probes = probes
        self._arguments: list[Place] = []
        self._kinds = np.zeros(0, np.int64)
        self._numbers = np.zeros(0)
        self._distance = functools.lru_cache(1 << 16)(lambda a, b: distance(self._arguments[a], self._arguments[b]))

    def count(self, seen: Sightings, kind: int) -> Longs:
        return np.bincount(self._of_kind(seen, kind)[0], minlength=seen.size)

    def score(self, seen: Sightings) -> Doubles:
        states, probes = self._of_kind(seen, SCORE)
        return np.bincount(states, self._numbers[probes], seen.size).astype(np.float64)

    def mean_distance(self, seen: Sightings, kind: int) -> Doubles:
        """The mean distance from the avatar to the things of a kind; 0 if either is missing."""
        avatars = np.full(seen.size, -1)
        states, probes = self._of_kind(seen, AVATAR)
        avatars[states] = probes
        states, targets = self._of_kind(seen, kind)
        targets = targets[avatars[states] >= 0]
        states = states[avatars[states] >= 0]
        pairs, places = np.unique(avatars[states] * len(self._kinds) + targets, return_inverse=True)
        distances = np.array([self._distance(*divmod(pair, len(self._kinds))) for pair in pairs.tolist()], np.float64)
        totals = np.bincount(states, distances[places], seen.size)
        counts = np.bincount(states, minlength=seen.size)
        return np.asarray(totals / counts.clip(1))

    def _of_kind(self, seen: Sightings, kind: int) -> tuple[Longs, Longs]:
        if len(self._kinds) < len(self._probes):
            self._learn_new_probes()
        chosen = self._kinds[seen.probes] == kind
        return seen.states[chosen], seen.probes[chosen]

    def _learn_new_probes(self) -> None:
        parts = list(map(parts_of, self._probes[len(self._kinds) :]))
        self._arguments += [own[1:] for own in parts]
        self._kinds = np.append(self._kinds, [_PROBED.index(own[0]) if own[0] in _PROBED else -1 for own in parts])
        self._numbers = np.append(self._numbers, [weight_value(own[-1]) for own in parts])
