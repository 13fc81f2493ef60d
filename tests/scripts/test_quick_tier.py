import runpy

from tests.support.shared import ROOT


def test_the_quick_tier_has_tests_from_the_folder_of_every_package(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    entries = [ROOT / entry for entry in runpy.run_path(str(ROOT / "scripts" / "test.py"))["quick_tier"]()]
    assert [entry for entry in entries if not entry.exists()] == []
    covered = {entry if entry.is_dir() else entry.parent for entry in entries}
    assert {path.parent for path in ROOT.glob("tests/**/test_*.py")} - covered == set()
