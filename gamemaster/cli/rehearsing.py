"""`gamemaster rehearse`."""

import statistics
import sys

from gamemaster.matches.fixture import Clocks
from gamemaster.rehearsal.checks import run_checks
from gamemaster.rehearsal.examiner import Examiner
from ggp.cli.shell import AT_FAULT, DONE, Arguments, print_json
from ggp.hosting.spec import parse_address


def rehearse_player(arguments: Arguments) -> int:
    """Run `gamemaster rehearse`."""
    examiner = Examiner(parse_address(arguments.address), Clocks(arguments.startclock, arguments.playclock))
    stream = sys.stderr if arguments.json else sys.stdout
    checks = []
    for check in run_checks(examiner):
        check = check._replace(required=check.required or arguments.strict)
        checks.append(check)
        failed = "FAILED" if check.required else "advice"
        detail = f": {check.detail}" if check.detail else ""
        print(f"{'ok' if check.ok else failed:7} {check.name}{detail}", file=stream, flush=True)
    times = {
        word: {
            "replies": len(own),
            "median_s": statistics.median(own),
            "max_s": max(own),
            "clock_s": examiner.clock_for(word),
        }
        for word, own in examiner.times.items()
    }
    failures = sum(check.required and not check.ok for check in checks)
    if times:
        print(f"\n{'Message':8}{'Replies':>8}{'Median':>9}{'Slowest':>9}{'Clock':>9}", file=stream)
    for word, row in times.items():
        print(
            f"{word:8}{row['replies']:8}{row['median_s']:7.2f} s{row['max_s']:7.2f} s{row['clock_s']:7.2f} s",
            file=stream,
        )
    print(f"\nNot ready: {failures} of {len(checks)} checks failed." if failures else "\nReady to play.", file=stream)
    if arguments.json:
        print_json({"ok": not failures, "checks": [check._asdict() for check in checks], "times": times})
    return AT_FAULT if failures else DONE
