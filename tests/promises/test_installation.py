"""The project as it is installed: from a wheel, and read-only. CI also runs a wheel on a cache that starts empty."""

import shutil
import stat
import zipfile
from pathlib import Path

import pytest

from ggp.hosting.spec import parse_player
from ggp.reasoner.loading import load_circuit_kernels
from ggp.runtime.cache import cache_folder
from tests.support.processes import run_python
from tests.support.shared import ROOT

MATCH = ["-m", "gamemaster", "match", "connect_four", "mcts", "random", "--startclock", "1", "--playclock", "0.5"]

# Any compilation is an error once the kernels are loaded.
NOTHING_COMPILES = """
from numba.core import event
import gamemaster, ggp
with event.install_recorder("numba:compile") as recorder:
    for name in ("tic_tac_toe", "checkers"):
        game = ggp.load(name, "circuit")
        game.playouts([game.initial], 2000)
        gamemaster.match(name, ["mcts:iterations=300,threads=2,memory=1", "random"], scramble=True)
print(len(recorder.buffer), ggp.__file__)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    built = run_python("-m", "build", "--wheel", "--no-isolation", "--outdir", folder / "dist", ROOT)
    assert built.returncode == 0, built.stderr
    zipfile.ZipFile(next(folder.glob("dist/*.whl"))).extractall(folder / "site")
    paths = [folder / "site", *folder.glob("site/**/*")]
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    yield folder / "site"
    for path in paths:
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


def test_the_first_run_compiles_once_before_any_clock_and_later_runs_do_not(site, tmp_path):
    files = sorted(site.rglob("*"))
    load_circuit_kernels()
    parse_player("mcts").source.load_kernels()
    # The first kernel that is loaded and one of the last are missing. To compile the others too would take a minute.
    missing = shutil.ignore_patterns("*._highest_atom-*", "*.find_entries-*", "*.lock", ".*")
    shutil.copytree(cache_folder("kernels"), tmp_path / "cache" / "kernels", ignore=missing)
    settings = {"PYTHONPATH": str(site), "GGP_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    first = run_python(*MATCH, "--json", cwd=tmp_path, **settings)
    assert first.returncode == 0 and '"completed": true' in first.stdout
    assert first.stderr.count("Compiling") == 1 and first.stderr.index("Compiling") < first.stderr.index("Start clock")
    later = run_python("-c", NOTHING_COMPILES, cwd=tmp_path, **settings)
    assert later.stdout.split() == ["0", str(site / "ggp" / "__init__.py")], later.stderr
    assert sorted(site.rglob("*")) == files


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    blocker = tmp_path / "file"
    blocker.touch()
    script = "from ggp.runtime.cache import cache_folder; print(cache_folder('kernels'))"
    folder = run_python("-c", script, GGP_CACHE_DIR=str(blocker / "cache")).stdout.strip()
    assert "ggp-cache-" in folder and not Path(folder).exists()
