"""Playouts in the lanes are real games, drawn fairly, however the circuit is run."""

import random

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats

import ggp
from ggp.core.batch import CUT_OFF, TERMINAL, new_batch
from ggp.core.game import engine_of, facts_of
from ggp.core.sampling import states_after
from ggp.reasoner.backends.vectors import WORDS, splat
from ggp.reasoner.compiler.unions import plan_unions
from ggp.reasoner.game import prover_of
from ggp.reasoner.lanes.rng import draw, new_lane_rng
from ggp.runtime.limit import UNLIMITED
from ggp.runtime.pipelines import KernelCompiler
from tests.support.generated import random_game, seeds
from tests.support.rules import SKIRMISH
from tests.support.shared import SHARED, needs_shared


def played(circuit, lanes, seed=1, start=None, **sizes):
    simulator = circuit.simulator(seed)
    batch = new_batch(lanes, len(circuit.roles), **sizes)
    simulator.start_from(circuit.pack([start or circuit.initial]))
    assert simulator.run(batch, lanes)
    return batch


def assert_replays(game, batch, lanes, start=None):
    circuit = engine_of(game)
    prover = prover_of(game)
    for lane in lanes:
        state = start or prover.initial
        for numbers in batch.trails[lane, : batch.plies[lane]]:
            moves = list(map(circuit.move_text, numbers))
            assert not prover.is_terminal(state)
            assert all(move in own for move, own in zip(moves, prover.legal(state), strict=True))
            state = prover.advance(state, moves)
        assert prover.is_terminal(state) == (batch.endings[lane] == TERMINAL)
        assert batch.goals[lane].tolist() == [max(own, default=0) for own in prover.goal_values(state)]


@pytest.mark.parametrize(("plies", "has_a_mode"), [((0, 2, 4, 8), True), ((1, 3, 7), True), ((2, 4, 5), False)])
def test_states_from_different_plies_share_a_mode_only_if_the_same_role_is_to_move(plies, has_a_mode):
    game = ggp.loads(SKIRMISH)
    circuit = engine_of(game)
    starts = states_after(circuit, plies * 8, random.Random(1), UNLIMITED)
    starts = starts[circuit.stepper().inspect(starts).is_live]
    assert bool(circuit.loaded.schedule.entry_for(starts)) == has_a_mode
    simulator = circuit.simulator(1)
    batch = new_batch(len(starts), 2, trail_plies=10)
    simulator.start_from(starts)
    simulator.run(batch, len(starts))
    for lane, start in enumerate(circuit.unpack(starts)):
        assert_replays(game, batch, [lane], start)


@settings(max_examples=40)
@given(seeds)
def test_playouts_of_generated_games_replay_on_the_prover(seed):
    game = ggp.loads(random_game(random.Random(seed)), "circuit")
    assert_replays(game, played(engine_of(game), 600, trail_plies=50), range(0, 600, 60))


@pytest.mark.parametrize("name", ["connect_four", "checkers"])
def test_playouts_replay_on_the_prover(name):
    game = ggp.load(name, "circuit")
    assert_replays(game, played(engine_of(game), 600, trail_plies=200), [0, 63, 64, 511, 512, 599])


@needs_shared
@pytest.mark.parametrize("name", ["hex", "speedChess", "chineseCheckers3", "cubicup_3player"])
def test_playouts_in_stages_turns_and_cycles_replay_from_the_start_and_from_midway(name):
    game = ggp.load(SHARED / f"corpus/games/{name}.kif", "circuit")
    circuit = engine_of(game)
    batch = played(circuit, 700, trail_plies=300)
    assert_replays(game, batch, [0, 699])
    state = circuit.initial
    for numbers in batch.trails[batch.plies.argmax(), :37]:
        state = circuit.advance(state, list(map(circuit.move_text, numbers)))
    assert_replays(game, played(circuit, 700, start=state, trail_plies=300), [699], start=state)


def two_choices(count):
    """First a number, and then a number up to that one, so that the lanes differ in how many moves they have."""
    numbers = " ".join(f"(number {n}) (succ {n} {n + 1})" for n in range(count))
    return f"""(role p) (init fresh) {numbers}
    (<= (upto ?n ?n) (number ?n)) (<= (upto ?m ?o) (upto ?m ?n) (succ ?n ?o) (number ?o))
    (<= (legal p ?n) (true fresh) (number ?n)) (<= (legal p ?m) (true (first ?n)) (upto ?m ?n))
    (<= (next (first ?n)) (true fresh) (does p ?n)) (<= (next over) (not (true fresh)))
    (<= terminal (true over)) (goal p 100)"""


@pytest.mark.parametrize("count", [2, 15, 16, 17, 30, 47])
def test_moves_are_uniform_and_lanes_independent(count):
    circuit = engine_of(ggp.loads(two_choices(count), "circuit"))
    numbers = np.array([int(circuit.move_text(move)) for move in range(count)])
    first, second = numbers[played(circuit, 2**18, trail_plies=2).trails[:, :, 0]].T
    seen = np.bincount(first * count + second, minlength=count**2)
    possible = np.tri(count, dtype=bool).ravel()
    expected = np.repeat(len(first) / count / np.arange(1, count + 1), count)
    assert not seen[~possible].any() and stats.chisquare(seen[possible], expected[possible]).pvalue > 1e-4
    for gap in (1, 64, 512):
        pairs = first.reshape(-1, 2, gap)
        assert stats.chisquare(np.bincount((pairs[:, 0] * count + pairs[:, 1]).ravel())).pvalue > 1e-4


def test_refilled_lanes_do_not_favour_short_games():
    """The exact odds of random tic-tac-toe, within four standard errors, from many batches with a few refills each."""
    circuit = engine_of(ggp.load("tic_tac_toe"))
    goals = np.concatenate([played(circuit, 1000, seed).goals[:, 0] for seed in range(500)])
    assert [np.mean(goals == 100), np.mean(goals == 0)] == pytest.approx([0.5849, 0.2881], abs=0.0028)


def test_paths_limits_and_records_stay_with_their_playouts_through_refills():
    game = ggp.load("connect_four")
    lanes = 900
    circuit = engine_of(game)
    rng = np.random.default_rng(1)
    words = circuit.pack([circuit.initial]).shape[1]
    moves = len(circuit.compiled.moves)
    games = played(circuit, lanes, trail_plies=42)
    batch = new_batch(
        lanes, 2, path_plies=42, leaf_moves=9, trail_plies=42, leaf_words=words, end_words=words, move_words=1
    )
    batch.paths[:] = games.trails.transpose(1, 2, 0)
    batch.path_lengths[:] = rng.integers(0, games.plies)
    batch.limits[:] = batch.path_lengths + rng.integers(0, 12, lanes)
    simulator = circuit.simulator(2)
    simulator.start_from(circuit.pack([circuit.initial]))
    simulator.run(batch, lanes)
    for lane in range(0, lanes, 7):
        states = [circuit.initial]
        trail = batch.trails[lane, : batch.plies[lane]]
        leaf = batch.path_lengths[lane]
        for numbers in trail:
            states.append(circuit.advance(states[-1], list(map(circuit.move_text, numbers))))
        assert (trail[:leaf] == games.trails[lane, :leaf]).all()
        assert (batch.endings[lane] == CUT_OFF) == (not circuit.is_terminal(states[-1]))
        assert batch.plies[lane] == batch.limits[lane] or batch.endings[lane] == TERMINAL
        assert [circuit.unpack(x[[lane]])[0] for x in (batch.leaf_states, batch.end_states)] == [
            states[leaf],
            states[-1],
        ]
        listed = batch.leaf_moves[lane, : batch.leaf_counts[lane].sum()]
        assert tuple(map(circuit.move_text, listed)) == sum(circuit.legal(states[leaf]), ())
        assert {move for move in range(moves) if int(batch.played[lane, 0]) >> move & 1} == set(trail.ravel())


def test_the_random_bits_are_those_of_numpys_sfc64():
    rng = new_lane_rng(5)
    references = [np.random.SFC64() for _ in range(WORDS)]
    for reference, words in zip(references, rng.seed.T, strict=True):
        reference.state = reference.state | {"state": {"state": words.copy()}}
    rng.limit[0] = 2**64 - 1
    draw_a_bit = numba.njit(lambda rng: draw(rng, 1, splat(-1)), pipeline_class=KernelCompiler)
    for _ in range(20):
        draw_a_bit(rng)
        assert rng.drawn[0].tolist() == [reference.random_raw() for reference in references]


def test_paths_and_records_name_moves_that_are_made_in_parts():
    circuit = engine_of(ggp.loads(two_choices(47), "circuit"))
    batch = new_batch(47, 1, path_plies=1, trail_plies=2, move_words=1)
    batch.paths[0, 0] = range(47)
    batch.path_lengths[:] = 1
    simulator = circuit.simulator(1)
    simulator.start_from(circuit.pack([circuit.initial]))
    simulator.run(batch, 47)
    for move, (first, second) in enumerate(batch.trails[:, :, 0].tolist()):
        assert first == move and int(circuit.move_text(second)) <= int(circuit.move_text(first))
        assert int(batch.played[move, 0]) == 1 << first | 1 << second


def test_playouts_look_only_for_the_movers_lines_but_still_see_any_at_their_start():
    game = ggp.load("connect_four")
    circuit = engine_of(game)
    assert circuit.compiled.tape.skips_endings
    won = game.initial
    for column in "1212121":
        won = game.next(
            won, [next(own for own in game.legal(won, role) if column in own or own == "noop") for role in game.roles]
        )
    assert game.is_terminal(won)
    turns = game.initial, game.next(game.initial, [game.legal(game.initial, role)[0] for role in game.roles])
    # The winner is to move again, which no play leads to.
    controls = [{fact for fact in facts_of(state) if "control" in fact} for state in turns]
    for live, control in zip(turns, controls, strict=True):
        over = facts_of(won) - controls[1] | control
        simulator = circuit.simulator(1)
        batch = new_batch(1200, 2)
        for place in (0, 600, 1199):
            simulator.start_from(circuit.pack([over if own == place else facts_of(live) for own in range(1200)]))
            for count in (100, 1200, 1200):
                simulator.run(batch, count)
                assert np.flatnonzero(batch.plies[:count] == 0).tolist() == [place] * (place < count)
            assert batch.goals[place].tolist() == [100, 0]
        assert not played(circuit, 1200, start=over).plies.any()


@pytest.mark.parametrize("seed", range(20))
def test_a_plan_of_unions_makes_every_set_with_no_more_work_than_listing_them(seed):
    rng = np.random.default_rng(seed)
    bases = rng.random((6, 40)) < 0.15
    sets = (rng.random((25, 6)) < 0.4) @ bases | (rng.random((25, 40)) < 0.02)
    plan = plan_unions(sets)
    items = [{member} for member in range(40)]
    for layer in plan.layers:
        items += [set().union(*(items[item] for item in union)) for union in layer]
    assert [sorted(items[item]) for item in plan.results] == [np.flatnonzero(row).tolist() for row in sets]
    assert sum(len(union) - 1 for layer in plan.layers for union in layer) < 0.7 * (sets.sum() - len(sets))


def test_greedy_lanes_take_the_best_legal_move():
    circuit = engine_of(ggp.loads(two_choices(4), "circuit"))
    batch = new_batch(40_000, 1, trail_plies=2)._replace(ranking=np.array([2, 3, 1, 0], np.int32))
    batch.greed[0] = 5
    simulator = circuit.simulator(1)
    simulator.start_from(circuit.pack([circuit.initial]))
    simulator.run(batch, 40_000)
    first, second = batch.trails[:, :, 0].T
    assert np.mean(first == 2) == pytest.approx(5 / 8 + 3 / 8 / 4, abs=0.01)
    assert np.mean(second[first == 1] == 1) == pytest.approx(5 / 8 + 3 / 8 / 2, abs=0.03)
