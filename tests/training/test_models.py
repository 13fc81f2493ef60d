"""Model files, and the players and commands that use them."""

import contextlib
import functools
import io
import itertools
import json
import operator
import pickle
import random
import re
import tracemalloc
import zipfile

import numpy as np
import pytest

import gamemaster
import ggp
from gamemaster.web.catalogue import Catalogue
from gamemaster.web.players import opponent
from ggp.core.game import engine_of
from ggp.core.profile import profile_of
from ggp.evaluation.models.files import read_model
from ggp.evaluation.models.methods import ReplyRule, Trial
from ggp.evaluation.network.evaluator import position_maker
from ggp.hosting.spec import parse_player
from ggp.learning.trainer import network_for
from tests.support.board_games import HEX, ROOKS
from tests.support.learning import save_untrained
from tests.support.processes import Server, run, wait_until
from tests.support.rules import TIC_TAC_TOE, quietly
from tests.support.web import WebServer
from tests.support.wire import say, start_message

BOARD = "design.geometry.board"


def the_model(folder):
    (path,) = folder.glob("[!.]*.model")
    return path


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        parts = {own: archive.read(own) for own in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for own, content in parts.items():
            archive.writestr(own, change(content) if own == name else content)


def table(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def with_value(place, value):
    """A change of one value in the header, at a place such as `design.roles.0`."""

    def change(content):
        header = json.loads(content)
        *way, last = (int(step) if step.isdigit() else step for step in place.split("."))
        functools.reduce(operator.getitem, way, header)[last] = value
        return json.dumps(header)

    return change


def with_design(**changes):
    """Each change makes a new part of the design from the old one."""

    def change(content):
        header = json.loads(content)
        design = header["design"]
        design |= {name: make(design[name]) for name, make in changes.items()}
        return json.dumps(header)

    return change


def with_weights(change):
    return lambda content: table(change(np.load(io.BytesIO(content))))


def test_a_cut_or_a_changed_byte_is_refused_or_changes_nothing(models):
    path = the_model(models)
    rng = random.Random(1)
    whole = path.read_bytes()
    weights = read_model(path).best.weights
    places = [*rng.sample(range(len(whole)), 60), *range(60), *range(len(whole) - 200, len(whole))]
    damaged = [whole[:place] for place in places[::8]] + [
        whole[:x] + bytes([whole[x] ^ 0x55]) + whole[x + 1 :] for x in places
    ]
    refused = 0
    for content in damaged:
        path.write_bytes(content)
        try:
            assert all(map(np.array_equal, read_model(path).best.weights, weights))
        except ggp.ModelError as failure:
            refused += path.name in str(failure)
    assert refused > len(damaged) / 2


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("model.json", lambda old: old.replace(b'"format":2', b'"format":3'), "format 3.*upgrade"),
        ("model.json", with_value("design.patterns", [[[10**6], []]]), "a pattern does not fit"),
        ("best.npy", lambda old: table(np.zeros((3, 3), np.float32)), "weights do not fit"),
        ("best.npy", lambda old: table(np.load(io.BytesIO(old)) * np.nan), "weights do not fit"),
        ("best.npy", lambda old: table(np.array([print], object)), "damaged"),
        ("best.npy", with_weights(lambda old: np.full_like(old, -3e38)), "weights do not fit the range"),
        ("latest.npy", with_weights(lambda old: old[:, :0]), "0 hidden units"),
        ("latest.npy", with_weights(lambda old: np.zeros((len(old), 384), np.float32)), "384 hidden units"),
        ("latest.npy", lambda old: old[:-4], "not as long"),
        ("model.json", with_design(patterns=lambda old: [[[], []]] * 1501), "1,501 patterns"),
        ("model.json", with_design(facts=lambda old: [old[1], *old[1:]]), "not those of a game"),
        ("model.json", with_design(facts=lambda old: ["(cell x x x)", *old[1:]]), "no fact of its rules"),
        ("model.json", with_design(facts=lambda old: ["(cell 1 1 (", *old[1:]]), "no fact of its rules"),
        ("model.json", with_design(roles=lambda old: ["ann", "bob"]), "not for the roles"),
        ("latest.npy", lambda old: pickle.dumps([1]), "damaged"),
        ("best-shared.npy", with_weights(lambda old: old[:-1]), "weights do not fit its design"),
        ("best-shared.npy", with_weights(lambda old: old[:, :-1]), "weights do not fit its design"),
        ("latest-shared.npy", with_weights(lambda old: old * np.nan), "weights do not fit the range"),
        ("best.npy", with_weights(lambda old: np.tile(old, 2)), "differ in size"),
        ("model.json", with_value("design.geometry", None), "weights do not fit its design"),
        ("model.json", with_value("design.moves", []), "geometry does not fit its moves"),
        ("model.json", with_value("design.moves.0", []), "moves .* are not those of a network"),
        ("model.json", with_value("design.moves.0", ["noop", "noop"]), "moves .* are not those of a network"),
        ("model.json", with_value(f"{BOARD}.touches.(mark 4 4)", [[[0]], 0]), "geometry does not fit its moves"),
        ("model.json", with_value(f"{BOARD}.touches.(mark 1 1)", [[[9]], 0]), "does not fit its board"),
        ("model.json", with_value(f"{BOARD}.things.(cell 1 1 x)", [-1, 1]), "does not fit its board"),
        ("model.json", with_value(f"{BOARD}.things.(cell 1 1 x)", [0, 60]), "does not fit its board"),
        ("model.json", with_value(f"{BOARD}.things.(cell x x x)", [0, 1]), "no fact of its rules"),
        ("model.json", with_value(f"{BOARD}.sides", []), "does not fit its board"),
        ("model.json", with_value("design.geometry.tuples.0.2.0", 9), "does not fit its board"),
        ("model.json", with_value("design.geometry.tables.0.0", 10**9), "does not fit its board"),
        ("model.json", with_value("design.geometry.mirror.0", [0] * 9), "does not fit its board"),
        ("model.json", with_value("design.geometry.turns.0.0", ["(control x x)"]), "no fact of its rules"),
        ("model.json", with_value("replies", [[-99, [], 1, True]]), "replies do not fit"),
        ("model.json", with_value("replies", [[1, [[-99, 0]], 1, True]]), "replies do not fit"),
        ("model.json", with_value("replies", [[1, [[2, 60]], 1, True]]), "replies do not fit"),
        ("model.json", with_value("replies", [[1, [], 1, True]] * 257), "257 replies"),
        ("model.json", with_value("trials", [["learnt", "blend", 3, 2]]), "trials do not add up"),
        ("model.json", with_value("trials", [["learnt", "blend", 0, 0]]), "trials do not add up"),
        ("model.json", with_value("trials", [["learnt", "learnt", 1, 2]]), "trials do not add up"),
        ("model.json", with_value("trials", [["magic", "blend", 1, 2]]), "damaged"),
    ],
)
def test_a_file_that_does_not_add_up_is_refused(name, change, cause, models):
    rewrite(the_model(models), name, change)
    with pytest.raises(ggp.ModelError, match=cause):
        gamemaster.match("tic_tac_toe", [f"auto:models={models}", "random"])


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("model.json", with_design(patterns=lambda old: [[[], []]] * 400_000)),
        ("model.json", lambda old: old + b" " * (33 << 20)),
        ("latest.npy", lambda old: old.replace(b"), }      ", b"000000), }")),
        ("latest-shared.npy", lambda old: old.replace(b"), }      ", b"000000), }")),
    ],
)
def test_a_huge_part_is_refused_before_it_takes_memory(name, change, models):
    path = the_model(models)
    rewrite(path, name, change)
    tracemalloc.start()
    try:
        with pytest.raises(ggp.ModelError, match=r"limit|hidden units"):
            read_model(path)
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def places_of_numbers(part, place):
    if isinstance(part, dict | list):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from places_of_numbers(inner, f"{place}.{key}")
    elif isinstance(part, int) and not isinstance(part, bool):
        yield place


def assert_wired_within_its_weights(network):
    """Kernels check no bounds, so a wrong index would go unnoticed in play."""
    cells = network.wiring.cells
    rows = len(network.weights.shared)
    count = len(cells.first_tuple) - 1
    contents = len(cells.is_left_out)
    highest = cells.first_rows.copy()
    np.add.at(highest, cells.uses[:, 0], cells.steps[cells.uses[:, 2]].max(axis=1))
    entries = np.concatenate([network.wiring.readings.entries, network.wiring.signals.entries])
    for numbers, end in [
        (cells.fact_cells, count),
        (cells.first_kind + cells.fact_kinds, cells.first_place.min()),
        (cells.first_place + count * contents - 1, rows),
        (highest, rows),
        (cells.uses[:, 1], count),
        (entries[:, 0] + (contents - 1) * (entries[:, 2] < count), rows),
        (entries[:, 1:], count + 1),
    ]:
        assert 0 <= numbers.min() <= numbers.max() < end


def assert_sees_within_its_weights(engine, network):
    cells = len(network.wiring.cells.first_tuple) - 1
    chains, _, threats = network.wiring.sight
    assert threats.members.min(initial=0) >= 0 and threats.members.max(initial=0) < cells
    assert len(chains.neighbours) in (0, cells)
    states = profile_of(engine, 1).middles
    first, seeing, rows = position_maker(engine, network).positions(states).sightings
    end = first[len(states)]
    assert 0 <= seeing[:end].min() <= seeing[:end].max() < cells
    assert 0 <= rows[:end].min() <= rows[:end].max() < len(network.weights.shared)


@pytest.mark.parametrize(
    ("rules", "part"), [(TIC_TAC_TOE, ""), (HEX, ".chains"), (ROOKS, ".gaits")], ids=["all", "chains", "gaits"]
)
def test_any_wrong_number_in_the_geometry_is_refused_or_gives_no_wrong_index(tmp_path, rules, part):
    game = quietly(rules, "circuit")
    path = save_untrained(game, tmp_path)
    whole = path.read_bytes()
    engine = engine_of(game)
    with zipfile.ZipFile(path) as archive:
        geometry = json.loads(archive.read("model.json"))["design"]["geometry"]
    places = [own for own in places_of_numbers(geometry, "design.geometry") if part in own]
    kinds = {re.sub(r"\(.*\)|(?<=tuples.)\d+|(?<=lines.\d.)[\d.]+", "", own): own for own in places}
    opened = []
    for place, number in itertools.product(kinds.values(), [-1, 2, 2**70]):
        path.write_bytes(whole)
        rewrite(path, "model.json", with_value(place, number))
        with contextlib.suppress(ggp.ModelError):
            opened.append(read_model(path))
    assert 0 < len(opened) < 3 * len(kinds)
    for model in opened:
        network = network_for(engine, model.for_play, {})
        assert_wired_within_its_weights(network)
        assert_sees_within_its_weights(engine, network)


def test_replies_and_trials_are_kept_and_played_by(tmp_path):
    replies = [ReplyRule(1, ((2, 1), (3, 0)), 5.0, True), ReplyRule(399, (), 1.0, False)]
    trials = [Trial("replies", "playouts", 9, 12)]
    model = read_model(save_untrained(ggp.load("tic_tac_toe"), tmp_path, replies=replies, trials=trials))
    assert (model.replies, model.trials) == (replies, trials)
    record = gamemaster.match("tic_tac_toe", [f"auto:models={tmp_path},method=replies,iterations=3000", "legal"])
    assert not record.errors and record.goals == [100, 0]


def test_a_foreign_file_stops_training_and_is_left_alone(tmp_path):
    path = tmp_path / "notes.model"
    path.write_text("mine", encoding="utf-8")
    result = run("ggp", "train", "tic_tac_toe", "--models", tmp_path)
    assert result.returncode == 1 and "notes.model is damaged, or is no model" in result.stderr
    assert path.read_text(encoding="utf-8") == "mine"


def test_a_folder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(ggp.UsageError, match=r"no folder of models .*nowhere"):
        parse_player(f"learner:models={tmp_path / 'nowhere'}")


@pytest.mark.parametrize("name", ["auto", "learner"])
def test_a_scrambled_match_gets_the_model_and_changes_no_file(name, models):
    before = the_model(models).read_bytes()
    (models / "._resource fork.model").write_bytes(b"x")
    players = ["legal", f"{name}:models={models},iterations=1"]
    record = gamemaster.match("tic_tac_toe", players, scramble=True, seed=3)
    assert not record.errors and record.goals == [0, 100] and the_model(models).read_bytes() == before
    assert record.values[1][1] == pytest.approx(50, abs=15)  # One playout would give 0, 50 or 100, and no guess.
    assert record.values[1][1] not in (0, 50, 100)


@pytest.mark.parametrize(
    "player", ["learner:iterations=300", "learner:iterations=2000,method=blend", "auto:iterations=300,learn=true"]
)
def test_without_a_model_it_learns_on_its_budget_and_repeats(player):
    one, other = (gamemaster.match("connect_four", [player, "random"], seed=1) for _ in range(2))
    assert not one.errors and one.goals == [100, 0] and (one.moves, one.values) == (other.moves, other.values)


@pytest.mark.parametrize("game", ["goofspiel", "pig", "maze", "kuhn_poker", "tic_tac_trio"])
def test_the_learner_plays_any_kind_of_game(game):
    seats = [role for role in ggp.load(game, "prover").roles if role != "random"]
    record = gamemaster.match(game, ["learner:iterations=50", *["random"] * (len(seats) - 1)], seed=1)
    assert record.completed and not record.errors


def test_a_tournament_notices_that_a_model_has_changed(models, tmp_path):
    arguments = ["tic_tac_toe"], [f"learner:models={models},iterations=5", "random"]
    gamemaster.tournament(*arguments, 1, tmp_path / "out", workers=1)
    ggp.train("tic_tac_toe", models, games=1)
    with pytest.raises(ggp.UsageError, match=f"the model {the_model(models).name} of learner.* has changed"):
        gamemaster.tournament(*arguments, 2, tmp_path / "out")


def test_a_server_warns_of_a_damaged_model_and_plays_without_it(models, tmp_path):
    the_model(models).write_bytes(b"")
    with Server(tmp_path, "--player", f"auto:models={models}") as server:
        say(server.address, start_message(clocks="1 1"))
        assert say(server.address, "(play m nil)").startswith("(mark")
        assert server.log.count("is damaged") == 1 and "the player failed" not in server.log


def test_a_server_learns_between_matches_and_stops_for_the_next(tmp_path):
    models = tmp_path / "models"
    with Server(tmp_path, "--player", f"auto:models={models},threads=1", "--learn", 600) as server:
        say(server.address, start_message(rules=TIC_TAC_TOE, clocks="1 1"))
        say(server.address, "(abort m)")
        wait_until(lambda: list(models.glob("*.model")))
        assert say(server.address, start_message(clocks="1 1")) == "ready"
        assert not [child for child in server.children() if "background_training" in child.cmdline()[-1]]
    assert ggp.train("tic_tac_toe", models, games=1).model == the_model(models)


def test_the_page_gives_its_models_to_the_players_that_take_them(trained):
    rules = Catalogue(None).find("tic_tac_toe").load()
    names = ("auto", "trained", "learner", "mcts", "random")
    assert [opponent(name, "easy", rules, trained).source.models for name in names] == [trained] * 3 + [None] * 2


def test_a_model_is_an_opponent_on_the_page_in_its_own_game(trained, tmp_path):
    with WebServer(tmp_path, "--models", trained) as server:
        assert "trained" not in server.get("games/dodgem")["opponents"]
        assert "games of self-play" in server.get("games/tic_tac_toe")["opponents"]["trained"]["description"]
        details = server.await_turn(server.start("tic_tac_toe", "trained", "legal"))
        assert details["goals"] == [100, 0] and details["errors"] == []
