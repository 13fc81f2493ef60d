"""The game master: referees matches between local and remote players.

The names in `__all__` are the public interface. Every module below this one is internal.
"""

from gamemaster.single_match import match
from ggp.records.files import read_record
from ggp.records.record import MatchRecord

__all__ = ["MatchRecord", "match", "read_record"]
