"""Run `ggp solve` on every one-player game in a folder, replay each line on the prover, and print a table.

    python scripts/solve_puzzles.py FOLDER --out results

Files named `test_*` are left out. Each result is saved as it comes, and the same command resumes.
"""

import argparse
import json
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import ggp
from ggp.core.source import Source
from ggp.gdl.parser import parse
from ggp.gdl.shape import keyword
from ggp.runtime.storage import write_atomically


def has_one_role(path: Path) -> bool:
    return len({sentence.to_expr() for sentence in parse(Source.from_file(path)) if keyword(sentence) == "role"}) == 1


def solve(path: Path, options: list[str]) -> dict[str, Any]:
    command = [sys.executable, "-m", "ggp", "solve", str(path), "--json", *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{path.name}: {done.stderr}")
    result: dict[str, Any] = json.loads(done.stdout)
    if result["goals"] and result["goals"] != replay(path, result["moves"]):
        sys.exit(f"{path.name}: the line does not give the goal that was claimed")
    return result


def replay(path: Path, moves: list[list[str]]) -> list[int] | None:
    with warnings.catch_warnings(action="ignore", category=ggp.RuleWarning):
        game = ggp.load(path, "prover")
        state = game.initial
        for joint in moves:
            state = game.next(state, joint)
        is_over = game.is_terminal(state) or not all(game.legal(state, role) for role in game.roles)
        return list(game.goals(state)) if is_over else None


def row(name: str, result: dict[str, Any]) -> str:
    goal = result["goals"][0] if result["goals"] else ""
    proven = "yes" if result["proven"] else "no"
    return (
        f"| {name} | {goal} | {proven} | {len(result['moves'])} | {result['method'] or ''} | {result['seconds']:.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a folder for the results")
    parser.add_argument("--games", nargs="+", help="only these, by the names of their files without .kif")
    parser.add_argument("--seconds", default="30")
    parser.add_argument("--parts", nargs="+", help="as for ggp solve")
    parser.add_argument("--again", action="store_true", help="run the games that are not proven once more")
    options = parser.parse_args()

    paths = [options.folder / f"{name}.kif" for name in options.games or ()] or [
        path for path in options.folder.glob("*.kif") if not path.name.startswith("test_") and has_one_role(path)
    ]
    if not paths:
        parser.error(f"{options.folder} has no rulesheet with one role")
    settings = ["--seconds", options.seconds, *(["--parts", *options.parts] if options.parts else [])]
    options.out.mkdir(parents=True, exist_ok=True)
    print("| Game | Goal | Proven | Moves | Found by | Seconds |\n|---|--:|---|--:|---|--:|")
    proven = 0
    for path in sorted(paths, key=lambda path: path.stem.lower()):
        saved = options.out / f"{path.stem}.json"
        result = json.loads(saved.read_bytes()) if saved.exists() else {}
        if result.get("settings") != settings or (options.again and not result["proven"]):
            result = {**solve(path, settings), "settings": settings}
            write_atomically(saved, json.dumps(result).encode())
        proven += result["proven"]
        print(row(path.stem, result), flush=True)
    print(f"\n{proven} of {len(paths)} have 100 or a proven maximum.")


if __name__ == "__main__":
    main()
