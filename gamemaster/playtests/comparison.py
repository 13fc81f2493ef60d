"""Which differences between games are real."""

import itertools
import statistics
from collections.abc import Sequence

from gamemaster.playtests.findings import Comparison, Difference
from gamemaster.playtests.tester import Evidence
from gamemaster.stats.means import chance_of_the_difference

_FALSE_ALARMS = 0.05


def compare(games: Sequence[Evidence]) -> Comparison:
    """Compare games at one strength. By Holm's method, any false difference at all has a chance of 5% at most."""
    iterations = min(evidence.findings.iterations for evidence in games)
    doublings = set.intersection(*({rung.stronger for rung in x.rungs if rung.weaker} for x in games))
    samples = [_samples(evidence, iterations, max(doublings, default=0)) for evidence in games]
    pairs = [
        (measure, one, other)
        for measure in dict.fromkeys(itertools.chain(*samples))
        for one, other in itertools.combinations([n for n, own in enumerate(samples) if measure in own], 2)
    ]
    chances = {pair: chance_of_the_difference(samples[pair[1]][pair[0]], samples[pair[2]][pair[0]]) for pair in pairs}
    ranked = enumerate(sorted(pairs, key=chances.__getitem__))
    real = [x for _, x in itertools.takewhile(lambda x: chances[x[1]] * (len(pairs) - x[0]) <= _FALSE_ALARMS, ranked)]
    differences = [
        Difference(
            measure=measure,
            games=[games[number].findings.game for number in numbers],
            values=[statistics.fmean(samples[number][measure]) for number in numbers],
            is_real=(measure, *numbers) in real,
        )
        for measure, *numbers in pairs
    ]
    return Comparison(games=[evidence.findings for evidence in games], iterations=iterations, differences=differences)


def _samples(evidence: Evidence, iterations: int, doubling: int) -> dict[str, Sequence[float]]:
    """Each measure, match by match."""
    measures = evidence.measures
    bouts = evidence.between_equals[iterations]
    samples: dict[str, Sequence[float]] = {
        f"Goal of player {number}": [bout.goals[seat] for bout in bouts]
        for number, seat in enumerate(measures.seats, 1)
    }
    if len(measures.seats) == 2 and len({sum(bout.goals[x] for x in measures.seats) for bout in bouts}) == 1:
        del samples["Goal of player 2"]  # It would only repeat the first.
    if len(measures.seats) > 1:
        samples["Draws, in percent"] = [100 * measures.is_a_draw(bout) for bout in bouts]
    samples["Length"] = [len(bout.moves) for bout in bouts]
    samples["Branching"] = list(map(measures.branching, bouts))
    if len(measures.seats) > 1 and any(bout.values for bout in bouts):
        samples["Changes of the lead"] = list(map(measures.lead_changes, bouts))
    for rung in (rung for rung in evidence.rungs if rung.weaker and rung.stronger == doubling):
        samples[f"Score of {rung.stronger:,} iterations against {rung.weaker:,}"] = measures.scores(rung)
    return samples
