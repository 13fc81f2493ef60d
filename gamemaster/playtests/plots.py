"""The plots of a playtest, as SVG."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamemaster.playtests.findings import Playtest
from gamemaster.playtests.tester import Evidence
from gamemaster.reports.drawing import drawing, saved, styled
from ggp.wording import printable

_Point = tuple[float, float, float, float]
"""A place along the axis, and a value with the ends of its interval."""


def plots(games: Sequence[Evidence]) -> str:
    """Four plots in one picture: balance, skill, length and branching. Several games share the axes."""
    with drawing():
        figure = Figure(figsize=(9.5, 6.4), layout="constrained")
        balance, skill, length, branching = map(styled, figure.subplots(2, 2).ravel())
        for number, evidence in enumerate(games):
            found = evidence.findings
            name = printable(found.game, 30)
            _draw_balance(balance, found, f"{name}: " if len(games) > 1 else "")
            doublings = [(np.log2(x.iterations), x.score, x.low, x.high) for x in found.skill if x.against]
            _draw_points(skill, doublings, name)
            lengths = Counter(len(bout.moves) for bout in evidence.between_equals[found.iterations])
            steps = range(min(lengths), max(lengths) + 1)
            length.fill_between(steps, [100 * lengths[x] / found.matches for x in steps], step="mid", alpha=0.6)
            _draw_course(branching, found, f"C{number}")
        _label(balance, skill, length, branching)
        if len(games) > 1:
            skill.legend(frameon=False, fontsize="small")
        return saved(figure, "svg").decode()


def _draw_balance(axes: Axes, found: Playtest, prefix: str) -> None:
    """Beside other games, only the first player is drawn."""
    places = [np.log2(max(1, strength.iterations)) for strength in found.strengths]
    for seat, row in enumerate(found.balance[:1] if prefix else found.balance):
        own = (strength.balance[seat] for strength in found.strengths)
        points = [(place, x.mean_goal, x.low, x.high) for place, x in zip(places, own, strict=True)]
        _draw_points(axes, points, prefix + printable(row.role, 30))
    if found.draws is not None and not prefix:
        axes.plot(places, [100 * x.draws.mean for x in found.strengths], ":", color="0.4", label="draws, in percent")


def _draw_points(axes: Axes, points: Sequence[_Point], label: str) -> None:
    places, values, lows, highs = np.array(points).reshape(-1, 4).T
    axes.errorbar(places, values, [values - lows, highs - values], fmt="o-", capsize=3, label=f" {label}")


def _draw_course(axes: Axes, found: Playtest, colour: str) -> None:
    steps = [stage.step for stage in found.course]
    axes.plot(steps, [stage.branching for stage in found.course], color=colour)
    shares = axes.figure.axes[4] if len(axes.figure.axes) > 4 else axes.twinx()
    shares.plot(steps, [100 * stage.share_of_choices for stage in found.course], ":", color=colour)
    shares.set(ylabel="Steps with a choice, in percent (dotted)", ylim=(0, 104))
    shares.spines["top"].set_visible(False)


def _label(balance: Axes, skill: Axes, length: Axes, branching: Axes) -> None:
    for axes in (balance, skill):
        axes.axhline(50, color="0.6", linewidth=1)
        axes.xaxis.get_major_locator().set_params(integer=True, nbins=7, steps=[1, 2, 4])  # type: ignore[call-arg]
        axes.xaxis.set_major_formatter(lambda power, _: f"{2**power:,.0f}" if power else "random")
    balance.set(title="Balance", xlabel="Iterations a move", ylabel="Mean goal", ylim=(-2, 102))
    balance.legend(frameon=False, fontsize="small")
    skill.set(title="Depth of skill", xlabel="Iterations a move", ylabel="Points from half as many, in percent")
    length.set(title="Length", xlabel="Steps", ylabel="Matches, in percent", ylim=(0, None))
    branching.set(title="Branching", xlabel="Step", ylabel="Legal moves", ylim=(0, None))
