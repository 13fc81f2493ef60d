from collections import Counter

import pytest

import ggp
from gamemaster.matches.fixture import Clocks, GameRules
from gamemaster.tournaments.plan import Plan, cores_needed, fit_for_workers
from gamemaster.tournaments.schedule import Schedule
from ggp.hosting.spec import parse_player


def entrants(*texts):
    return fit_for_workers(list(map(parse_player, texts)))


def fixtures(seats, players, rounds=1, gauntlet=False):
    game = GameRules("game", "", "", tuple("wxyz"[:seats]))
    players = entrants(*(f"{name}=legal" for name in players)) if isinstance(players, str) else players
    plan = Plan((game,), players, rounds, Clocks(1, 1), False, gauntlet, None)
    schedule = Schedule(plan, [plan.stage()])
    listed = list(schedule.fixtures("cup", 7))
    assert len(listed) == schedule.matches
    return listed


def lineups(*arguments, **options):
    return ["".join(player.label for player in fixture.players) for fixture in fixtures(*arguments, **options)]


def test_a_round_robin_and_a_gauntlet():
    assert lineups(2, "abc") == ["ab", "ba", "ac", "ca", "bc", "cb"]
    assert lineups(2, "abc", gauntlet=True) == ["ab", "ba", "ac", "ca"]


def test_a_puzzle_and_a_game_with_more_seats_than_players():
    assert lineups(1, "abc") == ["a", "b", "c"]
    assert lineups(3, "ab") == ["aba", "bab"]


@pytest.mark.parametrize(("seats", "players"), [(2, "abcd"), (3, "abc"), (3, "abcde"), (4, "abc")])
def test_every_player_has_every_seat_equally_often(seats, players):
    counts = Counter(pair for lineup in lineups(seats, players, rounds=3) for pair in enumerate(lineup))
    assert len(counts) == seats * len(players) and len(set(counts.values())) == 1


def test_three_players_sit_in_both_orders():
    assert len(set(lineups(3, "abc", rounds=12))) == 6


def test_the_seatings_of_a_block_share_a_seed_and_blocks_do_not():
    seeds = [fixture.seed for fixture in fixtures(2, "abc", rounds=2)]
    assert seeds[0::2] == seeds[1::2] and len(set(seeds)) == 6


def test_a_remote_player_cannot_fill_two_seats_under_two_names():
    with pytest.raises(ggp.UsageError, match="two seats"):
        fixtures(2, entrants("localhost:9147", "127.0.0.1:9147"))


def test_a_search_gets_one_core_unless_it_asks_for_more():
    assert cores_needed(entrants("mcts", "random")) == 1
    assert cores_needed(entrants("mcts:threads=3", "mcts:threads=2")) == 3
