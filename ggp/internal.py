"""All that `gamemaster` takes from `ggp` beyond its public interface. These names may change with any version."""

from ggp.analysis.api import review_match
from ggp.authoring.check import check, static_problems
from ggp.authoring.explain import facts_behind_the_end
from ggp.boards.artist import Artist
from ggp.boards.finding import artist_for
from ggp.boards.text import print_scene
from ggp.cli.shell import AT_FAULT, DONE, GAME_HELP, MOVES_HELP, Arguments, Shell, number, print_json
from ggp.errors import PlayerStopped
from ggp.gdl.library import bundled_games, bundled_levels, find_source
from ggp.gdl.maps import is_map, level_rulesheet
from ggp.gdl.rulesheet import CHANCE, Rulesheet, seats_among
from ggp.gdl.scramble import scrambled_names, scrambled_text
from ggp.gdl.source import Problem, Source
from ggp.gdl.terms import canonical, rename, split_items
from ggp.hosting.factories import BuiltInFactory, FileFactory, ObjectFactory, PlayerFactory
from ggp.hosting.fingerprints import hash_of_lines
from ggp.hosting.in_process import DebugRunner, DirectRunner, ThreadRunner
from ggp.hosting.match_view import MatchView
from ggp.hosting.options import join_options
from ggp.hosting.runner import Answer, Assignment, Fault, Request, Runner
from ggp.hosting.spec import Address, Entrant, meaning_of, parse_address, parse_player, with_options
from ggp.hosting.supervisor import WorkerRunner
from ggp.hosting.tracebacks import SeenTracebacks, error_entry
from ggp.learning.models.folder import check_models, find_model
from ggp.players.advice import BUILD_SECONDS, best_moves
from ggp.players.builtin import BuiltIn
from ggp.players.human import Human
from ggp.players.registry import BUILT_IN, HUMAN
from ggp.protocol.client import exchange
from ggp.protocol.messages import MAX_CLOCK_SECONDS, with_opening
from ggp.protocol.remote import MasterMessages, RemoteRunner
from ggp.reasoner.background import BackgroundBuild
from ggp.reasoner.batch import MAX_PLIES
from ggp.reasoner.game import (
    JointMove,
    checked_move,
    facts_of,
    joint_moves_in,
    joint_text,
    legal_moves,
    rules_of,
    score,
    states_along,
    steps_along,
)
from ggp.reasoner.loading import on_prover, with_engine
from ggp.reasoner.observation import UNKNOWN, Observation, Step
from ggp.records.files import (
    NewerFormat,
    file_name_for,
    new_record_path,
    prepare_folder,
    read_record,
    record_from_json,
    refuse_newer_format,
    write_file,
    write_record,
)
from ggp.records.record import (
    ErrorKind,
    Keyed,
    MatchError,
    MatchRecord,
    Placement,
    cut_off_warning,
    finite,
    is_one_sided,
    lacks_goals,
    number_table,
)
from ggp.runtime.cache import cache_folder
from ggp.runtime.interruption import on_stop_signals
from ggp.runtime.processes import ChildProcess, Ended, ParentProcess, interrupt_main_thread
from ggp.runtime.quotas import usable_core_numbers, usable_cores, usable_memory
from ggp.runtime.settings import check_names, convert, decode, fields_of, worded
from ggp.runtime.storage import as_typed, text_of
from ggp.search.hidden.knowledge import Knowledge
from ggp.search.options import Options
from ggp.wording import counted, describe_failure, printable

__all__ = [
    "AT_FAULT",
    "BUILD_SECONDS",
    "BUILT_IN",
    "CHANCE",
    "DONE",
    "GAME_HELP",
    "HUMAN",
    "MAX_CLOCK_SECONDS",
    "MAX_PLIES",
    "MOVES_HELP",
    "UNKNOWN",
    "Address",
    "Answer",
    "Arguments",
    "Artist",
    "Assignment",
    "BackgroundBuild",
    "BuiltIn",
    "BuiltInFactory",
    "ChildProcess",
    "DebugRunner",
    "DirectRunner",
    "Ended",
    "Entrant",
    "ErrorKind",
    "Fault",
    "FileFactory",
    "Human",
    "JointMove",
    "Keyed",
    "Knowledge",
    "MasterMessages",
    "MatchError",
    "MatchRecord",
    "MatchView",
    "NewerFormat",
    "ObjectFactory",
    "Observation",
    "Options",
    "ParentProcess",
    "Placement",
    "PlayerFactory",
    "PlayerStopped",
    "Problem",
    "RemoteRunner",
    "Request",
    "Rulesheet",
    "Runner",
    "SeenTracebacks",
    "Shell",
    "Source",
    "Step",
    "ThreadRunner",
    "WorkerRunner",
    "artist_for",
    "as_typed",
    "best_moves",
    "bundled_games",
    "bundled_levels",
    "cache_folder",
    "canonical",
    "check",
    "check_models",
    "check_names",
    "checked_move",
    "convert",
    "counted",
    "cut_off_warning",
    "decode",
    "describe_failure",
    "error_entry",
    "exchange",
    "facts_behind_the_end",
    "facts_of",
    "fields_of",
    "file_name_for",
    "find_model",
    "find_source",
    "finite",
    "hash_of_lines",
    "interrupt_main_thread",
    "is_map",
    "is_one_sided",
    "join_options",
    "joint_moves_in",
    "joint_text",
    "lacks_goals",
    "legal_moves",
    "level_rulesheet",
    "meaning_of",
    "new_record_path",
    "number",
    "number_table",
    "on_prover",
    "on_stop_signals",
    "parse_address",
    "parse_player",
    "prepare_folder",
    "print_json",
    "print_scene",
    "printable",
    "read_record",
    "record_from_json",
    "refuse_newer_format",
    "rename",
    "review_match",
    "rules_of",
    "score",
    "scrambled_names",
    "scrambled_text",
    "seats_among",
    "split_items",
    "states_along",
    "static_problems",
    "steps_along",
    "text_of",
    "usable_core_numbers",
    "usable_cores",
    "usable_memory",
    "with_engine",
    "with_opening",
    "with_options",
    "worded",
    "write_file",
    "write_record",
]
