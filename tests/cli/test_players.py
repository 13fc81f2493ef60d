import json

from ggp.cli.main import main
from ggp.hosting.spec import parse_player
from tests.support.shared import ROOT


def listed(capsys, *names):
    assert main(["players", *names, "--json"]) == 0
    players = json.loads(capsys.readouterr().out)["players"]
    return {player["name"]: {option["name"]: option for option in player["options"]} for player in players}


def test_every_option_is_listed_with_a_meaning_and_a_default_that_can_be_given(capsys):
    players = listed(capsys)
    assert {"auto", "random", "human", "enhic"} <= players.keys()
    assert (players["mcts"]["c"]["type"], players["mcts"]["c"]["default"]) == ("float", 40)
    assert players["minimax"]["depth"]["allowed"] == "a whole number from 1 to 200"
    for name, options in players.items():
        assert all(option["meaning"] for option in options.values())
        written = ",".join(f"{key}={x['default']}" for key, x in options.items() if x["default"] is not None)
        assert parse_player(f"{name}:{written}").source.options == parse_player(name).source.options


def test_a_users_class_is_listed_by_its_constructor(capsys):
    (options,) = listed(capsys, f"{ROOT}/examples/first_player.py:Sampler").values()
    assert [(x["name"], x["type"], x["default"]) for x in options.values()] == [("playouts", "int", 50)]


def test_the_table_names_them_too(capsys):
    assert main(["players", "bandit"]) == 0 and "c=40" in capsys.readouterr().out
    assert main(["players", "bandid"]) == 2 and "did you mean bandit" in capsys.readouterr().err
