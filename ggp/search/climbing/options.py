"""The options of the players that follow the heuristic. The defaults are the paper's."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from ggp.runtime.quotas import default_megabytes
from ggp.runtime.settings import about
from ggp.search.options import MAX_DEPTH, MAX_MEGABYTES, SearchOptions

_Distance: TypeAlias = Literal["euclidean", "path", "squared"]

_MOST_WEIGHT = 1e12


@dataclass(frozen=True, kw_only=True)
class HeuristicOptions(SearchOptions):
    """The weights of the heuristic. An iteration is a state or a plan that is tried, and in a video game a tick."""

    distance: Annotated[_Distance, about("How far things are: euclidean, but squared in a video game")] | None = None
    alpha: Annotated[float, about("The worth of a win, and the cost of a loss", 0, _MOST_WEIGHT)] = 2e7
    k_distance: Annotated[float, about("The cost of each unit of distance", 0, _MOST_WEIGHT)] = 1
    k_npc: Annotated[float, about("The cost of each other character", 0, _MOST_WEIGHT)] = 5e3
    k_resource: Annotated[float, about("The worth of each resource that is held", 0, _MOST_WEIGHT)] = 1e3
    k_score: Annotated[float, about("The worth of a point of score", 0, _MOST_WEIGHT)] = 1


@dataclass(frozen=True, kw_only=True)
class LookaheadOptions(HeuristicOptions):
    """The options of `lookahead`, which tries each move once however much time it has."""

    @property
    def is_clocked(self) -> bool:
        return False


@dataclass(frozen=True, kw_only=True)
class ClimbingOptions(HeuristicOptions):
    """The options of `ehc`."""

    memory: Annotated[int, about("Megabytes for the states of one search", 1, MAX_MEGABYTES)] = field(
        default_factory=default_megabytes
    )


@dataclass(frozen=True, kw_only=True)
class EnhicOptions(ClimbingOptions):
    """The options of `enhic`."""

    fast: Annotated[bool, about("Stop at the first better state")] = False
    random: Annotated[bool, about("Move at random where no state is better")] = True
    draws: Annotated[int, about("Try each first move so often, and keep those that lose least", 1, 1000)] = 1
    preservation: Annotated[bool, about("Count what staying idle would gain or lose")] = True
    horizon: Annotated[int, about("The idle steps that preservation looks at", 1, MAX_DEPTH)] = 5
    beta: Annotated[float, about("The worth of a point that is gained while idle", 0, _MOST_WEIGHT)] = 1e6
    epsilon: Annotated[float, about("The discount for each idle step", 0, 1)] = 0.9


@dataclass(frozen=True, kw_only=True)
class GeneticOptions(HeuristicOptions):
    """The options of `genetic`."""

    length: Annotated[int, about("The moves of a plan", 1, MAX_DEPTH)] = 7
    population: Annotated[int, about("The plans: 64, but in a video game 4 for each move", 2, 1024)] | None = None
