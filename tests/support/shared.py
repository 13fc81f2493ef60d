"""Public rulesheets, traces and captures. They are not ours to ship, so they live beside the checkout."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared with the public material is absent")


def shared_files(pattern):
    """Parameters for a test: one for each file, or a skipped one where the folder is absent."""
    if not SHARED.is_dir():
        return [pytest.param(None, marks=needs_shared)]
    paths = sorted(SHARED.glob(pattern))
    assert paths, f"../shared has no {pattern}"
    return [pytest.param(path, id=path.name.partition(".")[0]) for path in paths]
