"""Train OpenSpiel's Q-learner on one of our games, and enter it in a tournament. It needs `ggp[openspiel]`.

python examples/q_learning.py results
"""

import sys

import numpy as np
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner

import gamemaster
import ggp

GAME = "tic_tac_toe"
EPISODES = 5000


def train() -> list[QLearner]:
    """An agent for each seat, by self-play."""
    np.random.seed(1)
    env = rl_environment.Environment(ggp.to_openspiel(ggp.load(GAME)))
    agents = [QLearner(seat, env.action_spec()["num_actions"], step_size=0.3) for seat in range(env.num_players)]
    for _ in range(EPISODES):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents:
            agent.step(step)
    return agents


class Trained(ggp.Player):
    """A player that moves as the trained agent of its seat does."""

    def __init__(self, agents: list[QLearner]) -> None:
        self.agents = agents

    def choose(self, turn: ggp.Turn) -> str:
        encoding = ggp.Encoding(turn.game)
        seat = turn.game.roles.index(turn.role)
        observations = {
            "info_state": {seat: encoding.observe(turn).astype(float).tolist()},
            "legal_actions": {seat: list(map(encoding.action_of, turn.legal))},
            "current_player": seat,
        }
        step = rl_environment.TimeStep(observations, None, None, rl_environment.StepType.MID)
        return encoding.moves[int(self.agents[seat].step(step, is_evaluation=True).action)]


if __name__ == "__main__":
    players: dict[str, ggp.Player | str] = {"q_learner": Trained(train()), "random": "random"}
    print(gamemaster.tournament([GAME], players, rounds=50, out=sys.argv[1], seed=1).verdict)
