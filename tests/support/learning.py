"""Networks to test with."""

import random
import re

import numpy as np

from ggp.core.game import engine_of, facts_of
from ggp.core.profile import profile_of
from ggp.core.source import Source
from ggp.evaluation.models.files import Model, write_model
from ggp.evaluation.models.folder import identity_of, new_path
from ggp.evaluation.network.evaluator import NetworkEvaluator
from ggp.evaluation.scale import Scale
from ggp.gdl.rulesheet import Rulesheet
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.geometry.deriving import geometry_of
from ggp.learning.designing import new_knowledge
from ggp.learning.trainer import network_for
from ggp.reasoner.game import rules_of
from tests.support.shared import ROOT

FORMAT_1 = ROOT / "tests" / "promises" / "samples" / "e4671fb" / "models"
"""A folder with a model for tic-tac-toe, whose network has no policy. Tests must not change it."""


def untrained(game):
    """Knowledge with random weights in all its rows, its network, and a profile."""
    engine = engine_of(game)
    rng = np.random.default_rng(1)
    profile = profile_of(engine, 1)
    knowledge = new_knowledge(engine, geometry_of(game), profile, rng)
    for table in knowledge.weights:
        table[:] = rng.normal(0, 0.1, table.shape)
    return knowledge, network_for(engine, knowledge, {}), profile


def save_untrained(game, folder, **more):
    """Write a model with random weights, and with any other parts. Returns its path."""
    sheet = rules_of(game)
    path = new_path(folder, sheet, game.name)
    write_model(path, Model(identity_of(sheet, game.name), untrained(game)[0], **more))
    return path


def disguised(text, seed=1):
    """Scrambled, with the roles in the reverse order too, and with variables of its own in each rule."""
    sheet = Rulesheet(Source.from_text(text))
    rng = random.Random(seed)
    names = scrambled_names(sheet, rng)
    lines = scrambled_text(sheet, names, rng).splitlines()
    lines[: len(sheet.roles)] = lines[: len(sheet.roles)][::-1]
    return "\n".join(re.sub(r"\?", f"?v{number}", line) for number, line in enumerate(lines)), names


def values_of_states(game, network, states):
    engine = engine_of(game)
    packed = engine.pack(list(map(facts_of, states)))
    return values_of_packed(engine, network, packed)


def values_of_packed(engine, network, states):
    return Scale(engine).values_of(NetworkEvaluator(engine, network).values(states, engine.stepper().inspect(states)))
