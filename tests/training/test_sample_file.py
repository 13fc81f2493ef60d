"""The samples that training saves as arrays."""

import itertools

import numpy as np
import pytest

import ggp
from ggp.strategy.coach import Coach
from ggp.training import sample_file
from tests.support.commands import call, call_json
from tests.support.rules import GAMBLE


def read(path):
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def policies_in(arrays):
    """For each sample, the share of each pair of a role and a move."""
    names = list(zip(arrays["roles"][arrays["move_roles"]].tolist(), arrays["moves"].tolist(), strict=True))
    for first, end in itertools.pairwise(arrays["policy_starts"]):
        moves = (names[move] for move in arrays["policy_moves"][first:end])
        yield dict(zip(moves, arrays["policy_shares"][first:end].tolist(), strict=True))


def test_the_samples_are_states_of_the_game_with_their_legal_moves_and_their_worth(tmp_path, monkeypatch):
    monkeypatch.setattr(sample_file, "_BYTES_AT_ONCE", 1000)
    path = tmp_path / "new folder" / "samples.npz"
    done = call_json(
        "ggp", "train", "tic_tac_toe", "--games", 100, "--seed", 1, "--models", tmp_path, "--samples", path
    )
    arrays = read(path)
    game = ggp.load("tic_tac_toe")
    encoding = ggp.Encoding(game)
    flags = np.unpackbits(arrays["states"], axis=1, count=len(arrays["facts"]))
    assert len(flags) == done["saved_samples"] > 100 and list(path.parent.iterdir()) == [path]
    assert tuple(arrays["facts"]) == encoding.features and tuple(arrays["roles"]) == game.roles
    wins = 0
    for row, values, policy in zip(flags, arrays["values"], policies_in(arrays), strict=True):
        state = encoding.state_of(row)
        assert not game.is_terminal(state) and sum(values) == pytest.approx(100, abs=1)
        for seat, role in enumerate(game.roles):
            own = {move: share for (owner, move), share in policy.items() if owner == role}
            assert own.keys() <= set(game.legal(state, role)) and sum(own.values()) == pytest.approx(1, abs=1e-4)
            after = [game.next(state, move) for move in game.legal(state, role) if move != "noop"]
            if any(game.is_terminal(child) and game.goals(child)[seat] == 100 for child in after):
                wins += 1
                assert values[seat] > 95
    assert wins > 10


def test_chance_has_no_policy_and_saving_changes_no_training(tmp_path):
    game = ggp.loads(GAMBLE)
    saving = ggp.train(game, tmp_path / "one", games=100, seed=1, samples=tmp_path / "samples.npz")
    plain = ggp.train(game, tmp_path / "two", games=100, seed=1)
    moves = {tuple(sorted(policy)) for policy in policies_in(read(tmp_path / "samples.npz"))}
    assert moves == {(("gambler", "bold"), ("gambler", "timid"))}
    assert np.array_equal(*(ggp.load_model(game, own.model).values(game.initial) for own in (saving, plain)))


def test_a_run_with_no_time_saves_empty_arrays(tmp_path):
    shown = call("ggp", "train", "tic_tac_toe", "--seconds", 0.001, "--models", ".", "--samples", "s.npz", cwd=tmp_path)
    arrays = read(tmp_path / "s.npz")
    assert "s.npz has the 0 samples" in shown.stdout
    assert arrays["values"].shape == (0, 2) and arrays["policy_starts"].tolist() == [0]


def test_an_interruption_before_the_first_sample_leaves_an_earlier_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Coach, "run_round", interrupt)
    path = tmp_path / "samples.npz"
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        ggp.train("tic_tac_toe", tmp_path, games=1, samples=path)
    assert path.read_bytes() == b"earlier"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.txt", r"must end in \.npz"),
        ("folder.npz", "it is not a file"),
        ("notes.txt/samples.npz", "cannot write to the folder"),
        ("long" * 100 + ".npz", "cannot write the samples"),
    ],
    ids=["another kind of file", "a folder", "inside a file", "too long"],
)
def test_a_bad_path_is_refused_before_any_training(name, cause, tmp_path):
    (tmp_path / "notes.txt").touch()
    (tmp_path / "folder.npz").mkdir()
    with pytest.raises(ggp.UsageError, match=cause):
        ggp.train("tic_tac_toe", tmp_path / "models", games=1, samples=tmp_path / name)
    assert not (tmp_path / "models").exists()
