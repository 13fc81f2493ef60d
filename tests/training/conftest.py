import shutil

import pytest

import ggp


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder with a good model for tic-tac-toe. Tests must not change it."""
    return ggp.train("tic_tac_toe", tmp_path_factory.mktemp("models"), games=6000, seed=1).model.parent


@pytest.fixture
def models(trained, tmp_path):
    """A copy of that."""
    return shutil.copytree(trained, tmp_path / "models")
