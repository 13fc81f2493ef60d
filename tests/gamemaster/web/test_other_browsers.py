"""The main pages in Firefox and in WebKit, through their WebDrivers. docs/contributing.md names those."""

import contextlib
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import gamemaster
from tests.support.processes import PATIENCE


def program(name, is_needed=False):
    path = shutil.which(name)
    if not path:
        (pytest.fail if is_needed else pytest.skip)(f"{name} is not installed")
    return path


@contextlib.contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # It would call its maker.
    service = webdriver.FirefoxService(program("geckodriver", is_needed="GGP_NEED_BROWSER" in os.environ))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextlib.contextmanager
def webkit():
    path = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            settings = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=settings)) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("start", [firefox, webkit])
def test_playing_a_game_and_going_from_a_tournament_to_a_replay(server, start):
    def find(selector, text=""):
        """The first that has the text, once there is one."""
        wait = WebDriverWait(driver, PATIENCE, 0.05, ignored_exceptions=[StaleElementReferenceException])
        every = lambda: driver.find_elements("css selector", selector)  # noqa: E731
        return wait.until(lambda _: next((x for x in every() if text in x.get_property("textContent")), None), selector)

    gamemaster.tournament(["connect_four"], ["legal", "zoe=legal"], 1, server.folder / "cup", workers=1)
    with start() as driver:
        driver.set_window_size(1100, 900)
        driver.get(server.url)
        find(".card", "tic tac toe").click()
        Select(find("[name=seat-1]")).select_by_value("legal")
        find("button.primary", "Play").click()
        for step, cell in [(0, "3 1"), (2, "3 2"), (4, "3 3")]:
            find(f"[data-step='{step}'] [data-cell='0 {cell}']").click()
        find(".status", "You win!")
        assert find(".board").size["width"] > 200

        find("nav a", "Matches").click()
        find(".rows a", "cup").click()
        find(".heading", "finished")
        find(".figures a", "zoe").click()
        find(".total", "2 matches")
        Select(find("[name=result]")).select_by_value("won")
        find(".total", "1 match ")
        find(".rows a[href^='#/match/']").click()
        find("[data-step='0']")
        webdriver.ActionChains(driver).send_keys(webdriver.Keys.END).perform()
        find(".status", "zoe wins as red")
        driver.back()
        find(".total", "1 match ")
        assert not find("#notice").is_displayed()
