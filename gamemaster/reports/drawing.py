"""What all plots have in common: their style, and how they become files."""

import contextlib
import io
import threading
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are global.


@contextlib.contextmanager
def drawing() -> Iterator[None]:
    """The settings for drawing and saving. In SVG, names stay text for the browser to draw."""
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": "report", "pdf.fonttype": 42, "text.parse_math": False}
    with _ONE_AT_A_TIME, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Matplotlib warns of glyphs that its font lacks.
        yield


def styled(axes: Axes) -> Axes:
    """Axes with a pale grid and no box."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    return axes


def saved(figure: Figure, kind: str) -> bytes:
    """A figure as a file. It has no date, so that the same results give the same bytes."""
    left_out = ["Creator", "Date", "Format", "Type"] if kind == "svg" else ["CreationDate"]
    file = io.BytesIO()
    figure.savefig(file, format=kind, metadata=dict.fromkeys(left_out))
    figure.set_layout_engine("none")  # The next format then skips the layout, which is as slow as drawing.
    return file.getvalue()
