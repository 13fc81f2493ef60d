"""Pairing off an even number of players so that nobody meets twice, in this round or in those to come."""

import random
from collections.abc import Mapping

Pair = tuple[int, int]
"""Two players by their numbers, the lower first."""

_TRIES = 200


def best_pairing(costs: Mapping[Pair, int], met: Mapping[Pair, int], rounds_after: int) -> set[Pair]:
    """The cheapest pairing with the fewest repeats, unless that would force a repeat later.

    That can happen: after three rounds of six players, those who have not met may form two triangles.
    """
    price_of_a_repeat = 1 + sum(costs.values())
    best = _cheapest({pair: cost + price_of_a_repeat * met.get(pair, 0) for pair, cost in costs.items()})
    fresh = {pair for pair in costs if not met.get(pair)}
    size = len(best)
    spare_rounds = len(fresh) // size - 1
    rounds_after = min(rounds_after, spare_rounds)
    # While each player has half of the field still to meet, there is always a way on.
    if spare_rounds >= size or not best <= fresh or _rounds_among(fresh - best, size, rounds_after) is not None:
        return best
    return min(_rounds_among(fresh, size, 1 + rounds_after) or [best], key=lambda own: sum(map(costs.__getitem__, own)))


def _rounds_among(pairs: set[Pair], size: int, count: int) -> list[set[Pair]] | None:
    """So many pairings of `size` pairs that have no pair in common, if random tries find them."""
    rng = random.Random(0)
    for _ in range(_TRIES):
        left = set(pairs)
        rounds: list[set[Pair]] = []
        while len(rounds) < count and len(found := _cheapest({x: rng.randrange(1000) for x in sorted(left)})) == size:
            rounds.append(found)
            left -= found
        if len(rounds) == count:
            return rounds
        if not rounds:
            break
    return None


def _cheapest(costs: Mapping[Pair, int]) -> set[Pair]:
    """The cheapest of the largest sets of pairs that have no player in common."""
    import networkx as nx  # It takes a while to import.

    graph = nx.Graph()
    graph.add_weighted_edges_from((*pair, -cost) for pair, cost in costs.items())
    return {(min(pair), max(pair)) for pair in nx.max_weight_matching(graph, maxcardinality=True)}
