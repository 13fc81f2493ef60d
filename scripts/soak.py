"""Does `ggp serve` keep its clocks on a busy machine? Exits with 1 if any reply is late or illegal.

    python scripts/soak.py FOLDER

FOLDER holds the public rulesheets. The server starts with an empty cache, a busy loop competes on every core, and
this script is the game master. It plays the other roles at random, and aborts long matches. The player learns
on its start clock, in the opponents' time, and between matches.
"""

import argparse
import contextlib
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import ggp
from ggp.core.game import JointMove, legal_moves
from ggp.hosting.spec import Address
from ggp.protocol.client import exchange
from ggp.protocol.remote import MasterMessages
from ggp.reasoner.game import rules_of
from ggp.runtime.quotas import usable_cores

# The start clock is long enough for `auto` to learn.
START_CLOCK = 4
PLAY_CLOCK = 1
PAUSES = (0, 0, 0, 6)  # After a match, so that the next finds the training just begun, or under way.
# The slowest to ground or to prove. The largest files are added to these.
HEAVIEST = ["chess", "alexChess", "amazons", "amazonsTorus", "laikLee_hex", "sudoku", "merrills", "mummymaze1p"]
HEAVIEST += ["ruleDepthExponential", "gt_two_thirds_6p", "linesOfAction", "speedChess", "chineseCheckers6"]
CHOICES_PER_MATCH = 30


@dataclass
class Tally:
    starts: list[float] = field(default_factory=list)
    choices: list[float] = field(default_factory=list)
    forced: list[float] = field(default_factory=list)
    games: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)


@contextlib.contextmanager
def running(*arguments: str, **options: object) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen([sys.executable, *arguments], **options) as process:  # type: ignore[call-overload]
        try:
            yield process
        finally:
            process.terminate()


def timed(address: Address, message: str) -> tuple[str, float]:
    asked = time.perf_counter()
    try:
        reply = exchange(address, message, asked + 30)
    except OSError as failure:
        reply = repr(failure)
    return reply, time.perf_counter() - asked


def play_match(address: Address, game: ggp.Game, rng: random.Random, tally: Tally) -> None:
    phrases = MasterMessages(rules_of(game), f"{game.name}.{len(tally.starts)}")
    seat = rng.randrange(len(game.roles))
    reply, seconds = timed(address, phrases.start(game.roles[seat], START_CLOCK, PLAY_CLOCK))
    tally.starts.append(seconds)
    if reply != "ready" or seconds > START_CLOCK:
        tally.faults.append(f"{game.name}: START got {reply} after {seconds:.2f} s")
    state = game.initial
    history = list[JointMove]()
    enough = len(tally.choices) + CHOICES_PER_MATCH
    while not game.is_terminal(state) and all(legal := legal_moves(game, state)) and len(tally.choices) < enough:
        reply, seconds = timed(address, phrases.play(history))
        (tally.choices if len(legal[seat]) > 1 else tally.forced).append(seconds)
        tally.games.update([game.name] if len(legal[seat]) > 1 else [])
        moves = [rng.choice(own) for own in legal]
        move = phrases.read_move(reply)
        if move not in legal[seat] or seconds > PLAY_CLOCK:
            tally.faults.append(f"{game.name} step {len(history) + 1}: {reply} after {seconds:.2f} s")
        else:
            moves[seat] = ggp.Term(move)
        history.append(tuple(moves))
        state = game.next(state, moves)
    timed(address, phrases.stop(history) if game.is_terminal(state) else phrases.abort())


def heaviest_first(folder: Path, rng: random.Random) -> list[Path]:
    paths = sorted(folder.glob("*.kif"), key=lambda path: (-path.stat().st_size, path))
    heavy = [path for path in paths if path.stem in HEAVIEST]
    return list(dict.fromkeys([*heavy, *paths[:8], *rng.sample(paths, len(paths))]))


def wait_for_address(log: Path, server: "subprocess.Popen[bytes]") -> Address:
    while not (found := re.search(r"listening on 127\.0\.0\.1:(\d+)", log.read_text(encoding="utf-8"))):
        if server.poll() is not None:
            sys.exit(log.read_text(encoding="utf-8"))
        time.sleep(0.1)
    return Address("127.0.0.1", int(found[1]))


def report(tally: Tally, log: str) -> None:
    print("| Reply | Count | Median | 90% | 99% | Slowest | Clock |\n|---|--:|--:|--:|--:|--:|--:|")
    rows = {"START": tally.starts, "PLAY with a choice": tally.choices, "PLAY, forced": tally.forced}
    for name, times in rows.items():
        cells = " | ".join(f"{seconds:.2f} s" for seconds in np.percentile(times or [np.nan], [50, 90, 99, 100]))
        print(f"| {name} | {len(times):,} | {cells} | {START_CLOCK if name == 'START' else PLAY_CLOCK} s |")
    print(f"{len(tally.games)} games; {len(tally.faults)} late or illegal replies", *tally.faults, sep="\n")
    print(f"{log.count('the player failed')} replies were the server's own fallback")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--replies", type=int, default=2000, help="that had a choice")
    parser.add_argument("--log", type=Path, help="keep the server's log in this file")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ggp.RuleWarning)
    rng = random.Random(1)
    tally = Tally()
    with contextlib.ExitStack() as stack:
        cache = stack.enter_context(tempfile.TemporaryDirectory())
        log = options.log or Path(cache, "log")
        settings = {"stderr": stack.enter_context(log.open("wb")), "env": {**os.environ, "GGP_CACHE_DIR": cache}}
        models = stack.enter_context(tempfile.TemporaryDirectory())
        serve = ("-m", "ggp", "serve", "--port", "0", "--player", f"auto:models={models}", "--learn", "60")
        address = wait_for_address(log, stack.enter_context(running(*serve, **settings)))
        for _ in range(usable_cores()):
            stack.enter_context(running("-c", "while True: pass"))
        for path in itertools.cycle(heaviest_first(options.folder, rng)):
            if len(tally.choices) >= options.replies:
                break
            play_match(address, ggp.load(path, "prover"), rng, tally)
            print(f"{path.stem}: {len(tally.choices)} choices so far, {len(tally.faults)} faults", file=sys.stderr)
            time.sleep(rng.choice(PAUSES))
        report(tally, log.read_text(encoding="utf-8"))
    return 1 if tally.faults else 0


if __name__ == "__main__":
    sys.exit(main())
