"""No path of the teacher's machine is published."""

import pytest

from gamemaster.publishing.discretion import PublicNames, without_paths


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("cannot read /home/Jo O'Neil/a b/x.py: gone", "cannot read x.py: gone"),
        (r"No such file: 'C:\\Users\\jo\\book.txt'", "No such file: 'book.txt'"),
        (r"in \\server\share\jo", "in …"),
        ("cwd:/home/jo.smith", "cwd:…"),
        ("mcts:models=~/models,c=3", "mcts:models=…,c=3"),
        ("a/b </i> 1 / 2 / 3", "a/b </i> 1 / 2 / 3"),
    ],
)
def test_only_the_name_of_a_file_is_left_of_a_path(text, published):
    assert without_paths(text) == published


def test_players_that_differ_only_in_their_paths_stay_apart():
    players = ["/x/a/p.py:P", "/y/a/p.py:P", "/x/b/p.py:P", "/x/b/q.py:P"]
    assert list(map(PublicNames(players).of, players)) == ["a/p.py:P", "a/p.py:P#2", "b/p.py:P", "q.py:P"]
