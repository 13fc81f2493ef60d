"""A refactoring leaves play as it is."""

import pytest

from tests.support.processes import run_python
from tests.support.shared import ROOT


@pytest.mark.long
def test_the_bench_signature():
    """A change that is meant to change play gives the new number here."""
    result = run_python(ROOT / "scripts" / "signature.py")
    assert result.stdout.endswith("Signature: 632090375\n"), result.stdout + result.stderr
