"""The buffer of the latest samples."""

import numpy as np

from ggp.evaluation.network.samples import Samples
from ggp.learning.replay import ReplayBuffer


def numbered(numbers):
    """Samples in which everything follows from a number, even how many moves they have."""
    numbers = np.array(numbers, np.int32)
    counts = np.column_stack([1 + numbers % 7, 1 + numbers % 2])
    moves = np.array([100 * number + rank for number in numbers for rank in range(2 + number % 7 + number % 2)])
    values = np.column_stack([numbers, -numbers]).astype(np.float32)
    shares = (moves / 2).astype(np.float32)
    return Samples(numbers[:, None].astype(np.uint64), values, numbers, counts, moves.astype(np.int32), shares)


def are_whole(samples):
    return all(map(np.array_equal, samples, numbered(samples.previous)))


def test_a_small_buffer_keeps_the_newest_samples_whole():
    rng = np.random.default_rng(1)
    buffer = ReplayBuffer(numbered(range(10)), most_bytes=5000)
    end = 0
    for size in rng.integers(1, 20, 100):
        buffer.add(numbered(range(end, end + size)))
        end += size
        kept = buffer.newest(1000)
        drawn = buffer.draw(30, rng)
        assert are_whole(kept) and are_whole(drawn) and set(drawn.previous) <= set(kept.previous)
        assert kept.previous.tolist() == list(range(end - len(kept.states), end))
        assert min(end, 20) <= len(kept.states) < 100


def test_a_lesson_that_is_larger_than_the_buffer_is_cut_down():
    buffer = ReplayBuffer(numbered(range(10)), most_bytes=1)
    buffer.add(numbered(range(1000)))
    kept = buffer.newest(1000)
    assert are_whole(kept) and 10 <= len(kept.states) <= 40


def test_old_samples_are_left_out_even_where_there_is_room():
    buffer = ReplayBuffer(numbered(range(100)))
    buffer.add(numbered(range(100)))
    assert set(buffer.draw(3000, np.random.default_rng(1)).previous) == set(range(100))
    buffer.add(numbered(range(100, 30_000)))
    drawn = buffer.draw(3000, np.random.default_rng(1)).previous
    assert 100 < drawn.min() < 28_000 < drawn.max()
