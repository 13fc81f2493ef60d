"""Hints and analyses on a server that has models."""

import pytest
from playwright.sync_api import expect

import ggp
from tests.support.learning import save_untrained
from tests.support.web import WebServer


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return save_untrained(ggp.load("connect_four"), tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="module")
def server(model, tmp_path_factory):
    with WebServer(tmp_path_factory.mktemp("web"), "--models", model.parent) as server:
        yield server


def test_a_hint_and_an_analysis_name_the_model_that_they_have_used(server, model):
    match = server.start("connect_four", "human", "legal")
    server.play(match, "(drop 4)", "(drop 5)")
    hint = server.get(f"{match}/hint", {"seat": 0, "step": 4})
    assert hint["model"] == model.name and hint["advice"][0]["value"] == 100
    server.play(match, "(drop 6)", "(drop 7)")
    assert server.result_of(f"{match}/analysis")["model"] == model.name


def test_a_game_without_a_model_gets_its_hints_all_the_same(server):
    match = server.start("tic_tac_toe", "human", "legal")
    server.await_turn(match)
    hint = server.get(f"{match}/hint", {"seat": 0, "step": 0})
    assert hint["model"] is None and hint["advice"][0]["value"] == 50
    server.stop(match)


def test_the_page_says_that_a_hint_comes_from_a_model(page, model):
    page.goto("/#/game/connect_four")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".advice")).to_contain_text(f"with the model {model.name}")
