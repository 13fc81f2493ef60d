"""Looking at a game during the start clock, to choose the parts of `auto`. Nothing here knows a name."""

import dataclasses
import math
import random
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from ggp.arrays import WordTable
from ggp.gdl.rulesheet import CHANCE
from ggp.reasoner.batch import Batch, new_batch
from ggp.reasoner.circuit.engine import Circuit
from ggp.reasoner.circuit.machine import Machine
from ggp.reasoner.circuit.simulator import LaneSimulator
from ggp.reasoner.circuit.tactics import without_blunders
from ggp.reasoner.engine import Engine, Simulator
from ggp.search.learning import Fit, Samples, join, sample_games
from ggp.search.options import AutoOptions
from ggp.search.parts import Parts
from ggp.search.tree import NONE
from ggp.search.value import Value, weigh_states

Setting = TypeVar("Setting")

_SAMPLE_GAMES = 1024
_PROVER_GAMES = 8
_MOST_GOAL = 30_000  # Bounds are kept in 16 bits.
_WORK_A_SECOND = 2e8
_MOST_STATES = 400_000
_MOST_TACTICAL_COST = {1: 3.0, 2: 7.0}
_MOST_GATES_FOR_LOSSES = 30_000
_SUDDEN_ENDS = 0.93


class Budget(NamedTuple):
    """A study is limited by the clock, or by counts so that it repeats exactly."""

    time_left: Callable[[], float]
    most_games: float = math.inf

    def share(self, share: float) -> Callable[[], bool]:
        """Says to stop once this share of what is left now has gone."""
        reserve = (1 - share) * self.time_left()
        return lambda: self.time_left() <= reserve < math.inf


class Character(NamedTuple):
    """What random games are like."""

    mean_plies: float
    goal_sum: int
    goal_count: int
    """How many different goals there were."""


def study(engine: Engine, options: AutoOptions, seed: int, budget: Budget) -> Parts:
    """An option that is given is followed, as far as the engine and the time allow."""
    rng, circuit = random.Random(seed), engine if isinstance(engine, Circuit) else None
    players = [role for role, name in enumerate(engine.roles) if name != CHANCE]
    games = min(_SAMPLE_GAMES, engine.playout_lanes) if circuit else _PROVER_GAMES
    batch = _random_games(engine, engine.simulator(games, rng.getrandbits(64)), games, budget.share(0.25))
    character = _character(batch, players) if batch else Character(0, NONE, 0)
    goals_fit = not circuit or abs(circuit.blueprint.tape.goals[:, 1]).max(initial=0) <= _MOST_GOAL
    parts = Parts(
        scaled=options.scaled,
        thrifty=True,
        solver=options.solver and goals_fit,
        minimax=options.minimax,
        mixed=_given(options.mixed, character.goal_sum != NONE),
        goal_sum=character.goal_sum if len(engine.roles) == 2 else NONE,
    )
    if not circuit:
        return parts
    parts = dataclasses.replace(parts, transpositions=options.transpositions, mast=_given(options.mast, 0.5))
    if not batch:
        return parts
    parts = dataclasses.replace(
        parts,
        rave=_given(options.rave, 0),
        tactics=_tactics(circuit, players, options.decisive, character, rng, budget),
    )
    return _with_value(parts, circuit, options, character, rng, budget)


def _given(option: Setting | None, otherwise: Setting) -> Setting:
    return otherwise if option is None else option


def _random_games(engine: Engine, simulator: Simulator, games: int, should_stop: Callable[[], bool]) -> Batch | None:
    batch = new_batch(games, len(engine.roles))
    simulator.start_from([engine.initial], [games])
    return batch if simulator.run(batch, games, should_stop) else None


def _character(batch: Batch, players: list[int]) -> Character:
    sums = np.unique(batch.goals[:, players].sum(axis=1))
    goal_sum = int(sums[0]) if len(players) == 2 and len(sums) == 1 and sums[0] > 0 else NONE
    return Character(float(batch.plies.mean()), goal_sum, len(np.unique(batch.goals[:, players])))


def _tactics(
    circuit: Circuit, players: list[int], depth: int | None, character: Character, rng: random.Random, budget: Budget
) -> Machine | None:
    """Tactics pay where games end suddenly, so that taking wins makes them shorter, and if they cost little."""

    def build(depth: int) -> Machine | None:
        return without_blunders(circuit.blueprint, players, depth, _WORK_A_SECOND * min(2.0, budget.time_left() / 2))

    def is_cheap(machine: Machine | None, depth: int) -> bool:
        return bool(machine and machine.ply_cost <= _MOST_TACTICAL_COST[depth] * circuit.machine.ply_cost)

    if depth is not None:
        return next(filter(None, map(build, range(depth, 0, -1))), None)
    if not (wins := build(1)) or not is_cheap(wins, 1):
        return None
    games = min(_SAMPLE_GAMES, circuit.playout_lanes)
    batch = _random_games(circuit, LaneSimulator(wins, circuit.pack, rng.getrandbits(64)), games, budget.share(0.25))
    if not batch or batch.plies.mean() > _SUDDEN_ENDS * character.mean_plies:
        return None
    return losses if wins.ply_cost < _MOST_GATES_FOR_LOSSES and is_cheap(losses := build(2), 2) else wins


def _samples(
    circuit: Circuit, machine: Machine, character: Character, rng: random.Random, budget: Budget
) -> Samples | None:
    parts, games, states, should_stop = [], 0, 0, budget.share(0.4)
    at_once = min(circuit.playout_lanes, 2048)
    while games < budget.most_games and states < _MOST_STATES:
        part = sample_games(circuit, machine, at_once, character.mean_plies, rng.getrandbits(64), should_stop)
        if not part or not len(part.states):
            break
        parts.append(part)
        games, states = games + at_once, states + len(part.states)
    return join(parts) if parts else None


def _reliability(
    circuit: Circuit, value: Value, role: int, states: WordTable, rng: random.Random, budget: Budget
) -> float:
    """The share of the differences between states that the value explains.

    Two playouts from one state have only that state in common, so their covariance is all there is to explain.
    """
    simulator, goals = circuit.simulator(len(states), rng.getrandbits(64)), []
    simulator.start_from_packed(states)
    for _ in range(2):
        if not simulator.run(batch := new_batch(len(states), len(circuit.roles)), len(states), budget.share(0.4)):
            return 0
        goals.append(batch.goals[:, role])
    weigh_states(states, value.weights[role], values := np.empty(len(states), np.float32))
    covariance = np.cov([values, *goals])
    return float((covariance[0, 1] + covariance[0, 2] - covariance[0, 0]) / max(covariance[1, 2], 1e-9))


def _with_value(
    parts: Parts, circuit: Circuit, options: AutoOptions, character: Character, rng: random.Random, budget: Budget
) -> Parts:
    if not options.value or not (
        samples := _samples(circuit, parts.tactics or circuit.machine, character, rng, budget)
    ):
        return parts
    fit, roles = Fit(circuit.blueprint.facts, samples), len(circuit.roles)
    weights, offsets = np.zeros((roles, len(circuit.blueprint.facts)), np.float32), np.zeros(roles, np.float32)
    learners = [role for role in range(1 if parts.goal_sum != NONE else roles) if circuit.roles[role] != CHANCE]
    for done, role in enumerate(learners):
        weights[role], offsets[role] = fit.weights(role, budget.share(0.6 / (len(learners) - done)))
    value = Value(weights, offsets, float(options.gain) if character.goal_count <= 3 else 0.0, parts.goal_sum)
    return dataclasses.replace(parts, value=value, leaf_value=_given(options.leaf_value, 0), cut=options.cut)
