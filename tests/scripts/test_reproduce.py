import pytest

from tests.support.processes import run_python
from tests.support.shared import ROOT


@pytest.mark.long
def test_the_reproduction_in_quick_mode_makes_every_figure_and_resumes(tmp_path):
    first = run_python(ROOT / "scripts" / "reproduce.py", "--quick", "--out", tmp_path)
    assert first.returncode == 0, first.stderr
    tables = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert all(title in tables for title in ("Figure 1", "Figure 2", "Figure 3", "Figure 4", "Extensions", "[42]"))
    assert (tmp_path / "figures.png").read_bytes().startswith(b"\x89PNG")
    records = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/matches/*")}
    again = run_python(ROOT / "scripts" / "reproduce.py", "--quick", "--out", tmp_path, "--only", "3")
    assert again.returncode == 0 and all(part.strip() in tables for part in again.stdout.split("###"))
    assert records == {path: path.stat().st_mtime_ns for path in tmp_path.glob("*/matches/*")}
