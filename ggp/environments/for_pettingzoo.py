"""A game as PettingZoo's two kinds of environment. The agents are the seats, by the names of their roles."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from ggp.core.terms import Term
from ggp.environments.checks import RENDER_MODES, checked_render_mode
from ggp.environments.encoding import Encoding
from ggp.environments.episode import Episode
from ggp.errors import UsageError
from ggp.wording import printable


class _Agents:
    """What both kinds have in common."""

    def __init__(self, encoding: Encoding, strict: bool, render_mode: str | None) -> None:
        self.encoding = encoding
        self._episode = Episode(encoding, strict)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {"name": encoding.game.name, "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.possible_agents = list(map(str, encoding.seats))
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: self._episode.action_space() for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self.state_space = self._episode.state_space()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.int8]:
        """The whole state, for learners with a central critic."""
        return self._episode.state()

    def render(self) -> str | None:
        return self._episode.text() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _begin(self, seed: int | None) -> None:
        self._episode.begin(seed)
        self._episode.wait_if_over()
        self.agents = list(self.possible_agents)

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (len(self.encoding.moves),), np.int8)
        return spaces.Dict(observation=self._episode.observation_space(), action_mask=mask)

    def _observation(self, seat: int, may_act: bool = True) -> dict[str, Any]:
        mask = self._episode.mask(seat)
        return {"observation": self._episode.observe(seat), "action_mask": mask if may_act else np.zeros_like(mask)}

    def _outcome(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]:
        """The rewards, terminations, truncations and infos."""
        episode = self._episode
        return (
            {agent: episode.reward(seat) for agent, seat in self._seats.items()},
            dict.fromkeys(self._seats, episode.is_terminated),
            dict.fromkeys(self._seats, episode.is_truncated),
            {agent: episode.info(seat) for agent, seat in self._seats.items()},
        )


class TurnsEnv(_Agents, AECEnv):  # type: ignore[misc]
    """The AEC form. The seats that have a choice are asked in turn, and none sees another's move of the same step."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._begin(seed)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._chosen: dict[int, Term] = {}
        self._select()

    def observe(self, agent: str) -> dict[str, Any]:
        return self._observation(self._seats[agent], may_act=agent == self.agent_selection)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise UsageError("no match is being played: call reset")
        if self._episode.is_over:
            self._was_dead_step(action)
            return
        self._chosen |= self._episode.moves_for({self._seats[self.agent_selection]: action})
        if len(self._chosen) >= len(self._episode.choosers):
            self._episode.play(self._chosen)
            self._chosen = {}
        self._select()
        self._accumulate_rewards()

    def _select(self) -> None:
        waiting = [seat for seat in self._episode.choosers if seat not in self._chosen]
        self.agent_selection = self.possible_agents[waiting[0] if waiting else 0]
        self.rewards, self.terminations, self.truncations, self.infos = self._outcome()


class SimultaneousEnv(_Agents, ParallelEnv):  # type: ignore[misc]
    """The parallel form. All the seats are asked at once, and the action of one without a choice is ignored."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[dict[str, Any], ...]:
        self._begin(seed)
        return self._observations(), self._outcome()[-1]

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise UsageError("no match is being played: call reset")
        choosers = [self.possible_agents[seat] for seat in self._episode.choosers]
        missing = [agent for agent in choosers if agent not in actions]
        if missing:
            raise UsageError(f"{printable(missing[0])} has a choice, but no action")
        self._episode.play(self._episode.moves_for({self._seats[agent]: actions[agent] for agent in choosers}))
        if self._episode.is_over:
            self.agents = []
        return self._observations(), *self._outcome()

    def _observations(self) -> dict[str, Any]:
        return {agent: self._observation(seat) for agent, seat in self._seats.items()}
