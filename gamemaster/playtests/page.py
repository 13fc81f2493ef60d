"""A playtest as one HTML page that needs no other file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from gamemaster.playtests import pictures, wording
from gamemaster.playtests.findings import Comparison
from gamemaster.playtests.tester import Evidence
from gamemaster.reports.page import document, inline_svg
from gamemaster.reports.tables import as_html
from ggp.wording import printable

_METHOD = (
    "The players are tree searches with a budget of iterations for each move, and stronger ones may find another "
    "balance. Only what is called proven is certain. A player leads while its search expects 20 more than any other."
)


def html_page(games: Sequence[Evidence], comparison: Comparison | None) -> bytes:
    """The page for one game, or for several with their comparison."""
    parts = []
    if comparison:
        parts += [_verdict(wording.verdicts(comparison)), as_html(wording.comparison_table(comparison))]
    else:
        parts.append(_verdict(wording.summary(games[0].findings)))
    parts.append(f'<p class="aside">{_METHOD}</p>')
    if not os.environ.get("GGP_NO_PLOTS"):
        from gamemaster.playtests.plots import plots  # Matplotlib takes a while to import.

        parts.append(inline_svg(plots(games)))
    for evidence in games:
        found = evidence.findings
        if comparison:
            parts += [f'<h2 class="part">{escape(printable(found.game))}</h2>', _verdict(wording.summary(found))]
        parts += _details(evidence)
    return document(f"Playtest of {', '.join(evidence.findings.game for evidence in games)}", parts)


def _details(evidence: Evidence) -> Iterator[str]:
    found = evidence.findings
    yield from (f"<p>{escape(printable(note, 500))}</p>" for note in found.notes)
    for table in (wording.strength_table, wording.skill_table, wording.ending_table, wording.unused_table):
        if table(found).rows:
            yield as_html(table(found))
    yield from _gallery("On the board", [pictures.first_moves(evidence), pictures.use_of_cells(evidence)])
    yield from _gallery("A typical match", pictures.typical_match(evidence))
    if found.openings:
        yield as_html(wording.opening_table(found))


def _verdict(sentences: Iterable[str]) -> str:
    return f'<div class="verdict">{"".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)}</div>'


def _gallery(title: str, figures: Iterable[str]) -> Iterator[str]:
    content = "".join(figures)
    if content:
        yield f'<h2>{title}</h2>\n<div class="gallery">{content}</div>'
