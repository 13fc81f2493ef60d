"""The game master: referees matches and tournaments between local and remote players.

The names in `__all__` are the public interface. Every module below this one is internal.
"""

from gamemaster.matches.api import match
from gamemaster.playtests.api import playtest
from gamemaster.playtests.findings import Comparison, Playtest
from gamemaster.publishing.api import publish
from gamemaster.reports.report import Report
from gamemaster.stats.sprt import Sprt
from gamemaster.tournaments.api import report, sweep, tournament
from ggp.records.files import read_record
from ggp.records.record import MatchRecord

__all__ = [
    "Comparison",
    "MatchRecord",
    "Playtest",
    "Report",
    "Sprt",
    "match",
    "playtest",
    "publish",
    "read_record",
    "report",
    "sweep",
    "tournament",
]
