"""Whether any public rulesheet breaks the page. Each is uploaded in Chromium, and played for a move.

python scripts/survey_pages.py CORPUS [GAME...]
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from chromium import find_chromium
from playwright.sync_api import Error, Page, sync_playwright

_PATIENCE_MS = 180_000
_ASKED = ".choices .panel:not([inert]) .legal button"
_JSON = {"Content-Type": "application/json"}
_OVER = ".status.final"


def try_game(page: Page, path: Path) -> str:
    """What came of it. Raises Playwright's `Error` if the page does not get on."""
    page.evaluate("location.hash = '#/'")
    page.locator("#rulesheet").set_input_files(path)
    page.locator(".seat, .problem").first.wait_for()
    if page.locator("#rulesheet").count():
        return "refused with a reason"
    for seat in page.locator(".seat select").all()[1:]:
        seat.select_option("legal")
    page.get_by_role("button", name="Play", exact=True).click()
    page.locator(f"{_ASKED}, .tools .primary").first.wait_for()
    if page.locator(_ASKED).count():
        step = page.locator(".scene").get_attribute("data-step")
        page.locator(_ASKED).first.click()
        page.locator(f".scene:not([data-step='{step}'])").wait_for()
    page.request.post(page.url.partition("?")[0].replace("#/match/", "api/matches/") + "/stop", headers=_JSON)
    page.locator(".tools .primary").wait_for()
    page.keyboard.press("End")
    page.locator(_OVER).wait_for()
    return "played"


def survey(url: str, paths: list[Path]) -> Counter[str]:
    outcomes = Counter[str]()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page(reduced_motion="reduce")
        faults: list[object] = []
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("response", lambda response: faults.append(response.url) if response.status >= 500 else None)
        page.route("**/api/games?", lambda route: route.fulfill(json={"games": []}))  # The gallery is not the point.
        page.goto(url)
        for path in paths:
            try:
                outcome = try_game(page, path)
            except Error as failure:
                faults.append(failure)
            faults += page.locator("#notice:not([hidden])").all_inner_texts()
            outcomes[outcome := "broken" if faults else outcome] += 1
            print(f"{path.stem}: {outcome}", *faults, file=sys.stderr)
            if outcome != "played":
                page.goto(url)  # Or this game's error would be taken for the next one's.
                faults.clear()
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("games", nargs="*", metavar="GAME", help="only these")
    arguments = parser.parse_args()
    paths = [x for x in sorted(arguments.corpus.glob("*/*.kif")) if not arguments.games or x.stem in arguments.games]
    if not paths:
        parser.error(f"{arguments.corpus} has no such rulesheets")
    command = [sys.executable, "-m", "gamemaster", "web", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+", line)))
            outcomes = survey(url, paths)
        finally:
            server.terminate()
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int("broken" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
