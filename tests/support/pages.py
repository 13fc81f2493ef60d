"""What the tests of the page do in a browser."""

import json

from playwright.sync_api import expect

import gamemaster
from ggp.library import find_source

TIC_TAC_TOE = find_source("tic_tac_toe").text


def open_match(page, match):
    page.goto(f"/#/{match.replace('matches', 'match')}")


def click(page, *cells):
    expect(page.get_by_role("status").first).to_contain_text("our move")
    for cell in cells:
        page.locator(f'[data-cell="0 {cell}"]').click()


def facts_on_the_board(page, step):
    expect(page.locator(".scene")).to_have_attribute("data-step", str(step))
    return set(page.locator(".scene .piece").evaluate_all("pieces => pieces.map(piece => piece.dataset.fact)"))


def upload(page, selector, name, text):
    page.locator(selector).set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def save(path, record):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(record), encoding="ascii")


def record_of(game, *players, **changes):
    """A match between players that take the first legal move."""
    return gamemaster.match(game, [f"{name}=legal" for name in players]).to_json() | changes


def open_by_player(page, player):
    page.goto(f"/#/matches?player={player}")
    page.locator(".rows a", has_text=player).click()
    expect(page.locator(".scene")).to_have_attribute("data-step", "0")
