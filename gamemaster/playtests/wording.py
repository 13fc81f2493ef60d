"""A playtest in sentences and in tables, for the terminal and the page alike."""

import math
from collections.abc import Iterator

from gamemaster.playtests.findings import Comparison, Gain, Mean, Opening, Playtest
from gamemaster.reports.tables import TextTable
from ggp.wording import counted, printable

_NAMED_LINES = 12


def summary(found: Playtest) -> list[str]:
    """The answers to a designer's questions, a sentence or two for each."""
    parts = (_balance, _proof, _shape, _skill, _openings, _endings, _unused_rules)
    return [printable(sentence, 2000) for part in parts for sentence in part(found)]


def verdicts(comparison: Comparison) -> list[str]:
    """Which differences are real."""
    real = [
        f"{x.measure}: {x.values[0]:.1f} in {x.games[0]}, against {x.values[1]:.1f} in {x.games[1]}."
        for x in comparison.differences
        if x.is_real
    ]
    opening = "These differences are real:" if real else "These matches do not tell the games apart."
    closing = ["The others may be chance."] * (0 < len(real) < len(comparison.differences))
    return [printable(sentence, 2000) for sentence in (opening, *real, *closing)]


def players(iterations: int) -> str:
    """A strength in words."""
    return counted(iterations, "iteration") if iterations else "random moves"


def strength_table(found: Playtest) -> TextTable:
    """The balance, the draws and the length at each strength."""
    rows = [
        [
            players(x.iterations),
            f"{x.matches:,}",
            *(f"{role.mean_goal:.1f} ({role.low:.1f} to {role.high:.1f})" for role in x.balance),
            *[_percent(x.draws)] * (found.draws is not None),
            _mean(x.length),
        ]
        for x in found.strengths
    ]
    roles = [printable(row.role) for row in found.balance]
    header = ["Players", "Matches", *roles, *["Draws"] * (found.draws is not None), "Steps"]
    return TextTable("Mean goals between equal players, with 95% intervals", header, rows, 1)


def skill_table(found: Playtest) -> TextTable:
    """What more search gains."""
    rows = [[players(x.iterations), players(x.against), f"{x.matches:,}", _score(x)] for x in found.skill]
    return TextTable("What more search gains", ["Player", "Against", "Matches", "Points"], rows, 2)


def opening_table(found: Playtest) -> TextTable:
    """Each first move."""
    has_proofs = any(x.proven is not None for x in found.openings)
    header = ["Move", "Matches", "Mean goal", "95% interval", *["Proven"] * has_proofs]
    rows = [
        [printable(x.move), f"{x.matches:,}", f"{x.mean_goal:.1f}", f"{x.low:.1f} to {x.high:.1f}", _proven(x)]
        for x in found.openings
    ]
    title = f"Each first move, played on with {players(found.opening_iterations)}"
    return TextTable(title, header, [row[: len(header)] for row in rows], 1)


def ending_table(found: Playtest) -> TextTable:
    """How matches end."""
    rows = [
        [str(x.line or ""), printable(x.rule, 90), f"{x.share:.1%}", *(f"{goal:.1f}" for goal in x.mean_goals)]
        for x in found.endings
    ]
    return TextTable("How matches end", ["Line", "Rule", "Share", *(printable(x.role) for x in found.balance)], rows, 2)


def unused_table(found: Playtest) -> TextTable:
    """The rules that never fired."""
    rows = [[str(x.line), printable(x.rule, 110)] for x in found.unused_rules]
    return TextTable("Rules that never fired", ["Line", "Rule"], rows, 2)


def comparison_table(comparison: Comparison) -> TextTable:
    """A column for each game."""
    values = {
        (x.measure, game): value for x in comparison.differences for game, value in zip(x.games, x.values, strict=True)
    }
    real = {x.measure for x in comparison.differences if x.is_real}
    names = [found.game for found in comparison.games]
    rows = [
        [
            measure,
            *(f"{values[measure, name]:.1f}" if (measure, name) in values else "" for name in names),
            "real" if measure in real else "may be chance",
        ]
        for measure in dict.fromkeys(x.measure for x in comparison.differences)
    ]
    title = f"Side by side, with {players(comparison.iterations)}"
    return TextTable(title, ["", *map(printable, names), "Difference"], rows, 1)


def _balance(found: Playtest) -> Iterator[str]:
    goals = ", ".join(f"{x.role} {x.mean_goal:.1f} ({x.low:.1f} to {x.high:.1f})" for x in found.balance)
    played = f"{counted(found.matches, 'match', 'matches')} with {players(found.iterations)}"
    best, *others = sorted(found.balance, key=lambda row: -row.mean_goal)
    if not others:
        yield f"The mean goal in {played} is {goals}."
        return
    verdict = f"{best.role} leads" if best.low > others[0].high else "No role is shown to lead"
    yield f"{verdict}: the mean goals in {played} are {goals}. Draws: {_percent(found.strengths[-1].draws)}."


def _proof(found: Playtest) -> Iterator[str]:
    if found.proven:
        goals = ", ".join(f"{row.role} {goal:.4g}" for row, goal in zip(found.balance, found.proven, strict=True))
        is_level = len(set(found.proven)) == 1 < len(found.proven)
        yield f"It is proven that best play gives {'equal goals: ' if is_level else ''}{goals}."


def _shape(found: Playtest) -> Iterator[str]:
    length = found.length
    yield (
        f"A match takes {length.mean:.1f} steps, from {length.least:,} to {length.most:,}. A player has "
        f"{found.branching.mean:.1f} moves on average, and a choice at {found.choices.mean:.0%} of the steps."
    )


def _skill(found: Playtest) -> Iterator[str]:
    for gain in (gain for gain in found.skill if not gain.against):
        verdict = "Skill counts" if found.shows_skill else "No skill is shown"
        doublings = [x for x in found.skill if x.against]
        paying = f" Of {counted(len(doublings), 'doubling')} of the search, {sum(x.low > 50 for x in doublings)} paid."
        figures = f"{players(gain.iterations)} take {_score(gain)} of the points from random moves."
        yield f"{verdict}: {figures}{paying if doublings and found.shows_skill else ''}"
    if not found.skill:
        yield "There was no time to measure skill."


def _openings(found: Playtest) -> Iterator[str]:
    if len(found.openings) < 2:
        return
    best = found.openings[0]
    worst = found.openings[-1]
    if all(row.proven is not None for row in found.openings):
        if best.proven == worst.proven:
            yield f"Every first move of {best.role} is proven to be worth {_proven(best)}."
        else:
            ends = f"from {_proven(worst)}, as {worst.move}, to {_proven(best)}, as {best.move}"
            yield f"First moves are proven to be worth {ends}."
    elif best.low > worst.high:
        ends = f"from {worst.move} with {worst.mean_goal:.0f} to {best.move} with {best.mean_goal:.0f}"
        yield f"First moves range {ends}."
    else:
        yield f"These matches do not tell the first moves of {best.role} apart."


def _endings(found: Playtest) -> Iterator[str]:
    causes = (f"by the rule on line {x.line}" if x.line else f"as '{x.rule}'" for x in found.endings[:4])
    ways = (f"{ending.share:.0%} {cause}" for ending, cause in zip(found.endings, causes, strict=False))
    lead = f" The lead changes {found.lead_changes.mean:.1f} times in a match." if found.lead_changes else ""
    yield f"Matches end {', '.join(ways)}{', and in other ways' if found.endings[4:] else ''}.{lead}"


def _unused_rules(found: Playtest) -> Iterator[str]:
    lines = list(dict.fromkeys(str(rule.line) for rule in found.unused_rules))
    if lines:
        listed = ", ".join(lines[:_NAMED_LINES]) + (" and others" if lines[_NAMED_LINES:] else "")
        yield f"{counted(len(found.unused_rules), 'rule')} never fired, on line{'s' * (len(lines) > 1)} {listed}."


def _proven(opening: Opening) -> str:
    return "" if opening.proven is None else f"{opening.proven:.4g}"


def _mean(figure: Mean) -> str:
    return f"{figure.mean:.1f} ({figure.low:.1f} to {figure.high:.1f})"


def _percent(share: Mean) -> str:
    return f"{share.mean:.0%} {_in_whole_numbers(100 * share.low, 100 * share.high)}"


def _score(gain: Gain) -> str:
    return f"{gain.score:.0f}% {_in_whole_numbers(gain.low, gain.high)}"


def _in_whole_numbers(low: float, high: float) -> str:
    """An interval, rounded outwards so that it claims no certainty."""
    return f"({math.floor(low)} to {math.ceil(high)})"
