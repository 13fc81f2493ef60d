"""Local matches. Clocks are far from what the players need, so that a slow machine changes nothing."""

import itertools

import pytest

import gamemaster
import ggp
from gamemaster.matches import referee
from tests.support.players import Diary, Flaky, Last, named
from tests.support.processes import run_python
from tests.support.rules import DEAD_END, ENDLESS, EXPLOSIVE, GAMBLE, SIMULTANEOUS, THREE_ROLES, after, quietly


def faults(record):
    return [(error["step"], error["role"], error["kind"]) for error in record.errors]


def test_the_record_replays():
    record = gamemaster.match("connect_four", ["random", "second=legal"], seed=4)
    game = ggp.loads(record.rules, "prover")
    end = after(game, *record.moves)
    assert game.is_terminal(end) and list(game.goals(end)) == record.goals == record["goals"]
    assert (record.players, record.completed, record.errors) == (["random", "second"], True, [])
    assert len(record.times) == len(record.moves)


def test_a_seed_repeats_a_match_between_players_on_a_budget():
    players = ["mcts:iterations=300", "mcts:iterations=2000,threads=2"]
    one, again, other = (gamemaster.match("connect_four", players, seed=seed) for seed in (1, 1, 2))
    assert one.moves == again.moves != other.moves
    assert one.iterations[0] == [300, 0]


@pytest.mark.parametrize("seat", [0, 1])
def test_mcts_beats_random_at_connect_four_and_never_loses_tic_tac_toe(seat):
    def goals(game, opponent, matches):
        players = ["mcts:iterations=20000", opponent][:: -1 if seat else 1]
        return {gamemaster.match(game, players, seed=seed).goals[seat] for seed in range(matches)}

    assert goals("connect_four", "random", 4) == {100}
    assert goals("tic_tac_toe", "random", 15) <= {50, 100}
    assert goals("tic_tac_toe", "mcts:iterations=20000", 3) == {50}


@pytest.mark.parametrize(("rules", "players", "goals"), [(SIMULTANEOUS, 2, [90, 90]), (THREE_ROLES, 3, None)])
def test_any_number_of_roles(rules, players, goals):
    record = gamemaster.match(ggp.loads(rules), ["mcts:iterations=500"] * players)
    assert record.completed and (record.goals == goals if goals else sorted(record.goals) == [0, 0, 100])


def test_the_master_plays_chance():
    game = ggp.loads(GAMBLE)
    records = [gamemaster.match(game, ["legal"], seed=seed) for seed in range(30)]
    assert {record.moves[0][1] for record in records} == {f"(roll {face})" for face in range(1, 5)}
    assert records[0].players == ["legal", "chance"] and records[0].errors == records[0].warnings == []


def test_a_scrambled_match_is_recorded_in_the_original_names():
    class Spy(Last):
        def start(self, game, role, seconds):
            self.seen = f"{game.name} {role} {game.facts(game.initial)}"

    spy = Spy()
    record = gamemaster.match("tic_tac_toe", [spy, "random"], scramble=True, seed=1)
    assert not any(word in spy.seen for word in ("tic", "xplayer", "cell"))
    assert record.roles == ["xplayer", "oplayer"]
    game = ggp.load("tic_tac_toe")
    assert game.is_terminal(after(game, *record.moves))


@pytest.mark.parametrize("in_process", [True, False], ids=["object", "file"])
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        *(("sleep", "timeout"), ("spin", "timeout"), ("raise", "illegal")),
        *(("exit", "illegal"), ("illegal", "illegal"), ("nothing", "illegal")),
    ],
)
def test_a_faulty_player_loses_one_move_and_no_more(fault, kind, in_process):
    player = Flaky(fault, ply=2) if in_process else named(f"Flaky:fault={fault},ply=2")
    record = gamemaster.match("tic_tac_toe", [player, "legal"], playclock=1, seed=1)
    assert record.completed and faults(record) == [(3, "xplayer", kind)]
    assert "\n" not in record.errors[0]["message"]


@pytest.mark.parametrize(("fault", "kind"), [("die", "connection"), ("freeze", "timeout")])
def test_a_worker_that_is_lost_is_brought_back_into_the_match(fault, kind):
    record = gamemaster.match("tic_tac_toe", [named(f"Flaky:fault={fault},ply=2"), "legal"], playclock=1, seed=1)
    assert record.completed and faults(record) == [(3, "xplayer", kind)]


@pytest.mark.parametrize("player", [Flaky("sleep", propose=True), named("Flaky:fault=freeze,propose=true")])
def test_a_proposal_is_played_when_time_runs_out(player):
    record = gamemaster.match("tic_tac_toe", [player, "legal"], playclock=1)
    assert (record.moves[0][0], record.values[0][0], record.errors) == ("(mark 3 3)", 12.5, [])


def test_a_failed_start_is_step_zero():
    record = gamemaster.match("tic_tac_toe", ["legal", named("Flaky:fault=raise,ply=-1")])
    assert faults(record) == [(0, "oplayer", "illegal")] and "players.py, line" in record.errors[0]["message"]


def test_local_players_never_think_at_the_same_time(tmp_path):
    diary = tmp_path / "diary"
    gamemaster.match("tic_tac_toe", [named(f"Diary:path={diary}"), Diary(str(diary))])
    lines = diary.read_text("utf-8").splitlines()
    spans = sorted(tuple(map(float, line.split()[:2])) for line in lines if line != "stop")
    assert len(spans) >= 10 and all(earlier[1] < later[0] for earlier, later in itertools.pairwise(spans))
    assert lines.count("stop") == 2


def test_play_begins_on_the_prover_while_the_circuit_is_not_ready(monkeypatch):
    monkeypatch.setattr(referee, "_LEAST_BUILD_SECONDS", 0)
    record = gamemaster.match(quietly(EXPLOSIVE), ["mcts"], startclock=0.5, playclock=0.5)
    assert record.completed and sum(row[0] or 0 for row in record.iterations) > 0


@pytest.mark.parametrize(
    ("rules", "warning", "completed"),
    [
        (DEAD_END, "p has no legal move", False),
        (ENDLESS, "cut off", False),
        (DEAD_END.replace("(true out)) (goal p 30)", "(true trapped)) (<= (goal p 1) (true begin))"), "no goal", True),
        (DEAD_END.replace("(true out))", "(true trapped)) (goal p 1)"), "several goals", True),
    ],
)
def test_flawed_rules_never_crash_a_match(rules, warning, completed, monkeypatch):
    monkeypatch.setattr(referee, "MAX_STEPS", 20)
    record = gamemaster.match(quietly(rules), ["mcts:iterations=2"])
    assert record.completed == completed and warning in record.warnings[0] and record.errors == []


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (["legal"], {}, r"takes 2 players \(xplayer, oplayer\), not 1"),
        (["legal", "legal"], {"playclock": 0}, "play clock"),
        (["legal", "legal"], {"seed": "x"}, "seed"),
        (["legal", "127.0.0.1:9"], {"playclock": 0.5}, "whole seconds"),
        (["127.0.0.1:9", "127.0.0.1:9"], {}, "two seats"),
        (["legal", "legal"], {"out": __file__}, "it is a file"),
        (["legal", named("NotAPlayer")], {}, "not a subclass"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(players, options, cause):
    with pytest.raises(ggp.GGPError, match=cause):
        gamemaster.match("tic_tac_toe", players, **options)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import gamemaster\nprint('once')\n"
        "print(gamemaster.match('tic_tac_toe', ['mcts', 'legal'], startclock=0.2, playclock=0.1).completed)",
        encoding="utf-8",
    )
    assert run_python(script).stdout.split() == ["once", "True"]
