"""Networks to test with."""

import numpy as np

from ggp.core.game import engine_of, facts_of
from ggp.core.profile import profile_of
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.scale import Scale
from ggp.geometry.deriving import geometry_of
from ggp.learning.designing import new_knowledge
from ggp.learning.trainer import network_for


def untrained(game):
    """Knowledge with random weights in all its rows, its network, and a profile."""
    engine = engine_of(game)
    rng = np.random.default_rng(1)
    profile = profile_of(engine, 1)
    knowledge = new_knowledge(engine, geometry_of(game), profile, rng)
    for table in knowledge.weights:
        table[:] = rng.normal(0, 0.1, table.shape)
    return knowledge, network_for(engine, knowledge, {}), profile


def values_of_states(game, network, states):
    engine = engine_of(game)
    packed = engine.pack(list(map(facts_of, states)))
    return values_of_packed(engine, network, packed)


def values_of_packed(engine, network, states):
    return Scale(engine).values_of(NetworkEvaluator(engine, network).values(states, engine.stepper().inspect(states)))
