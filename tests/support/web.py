"""`gamemaster web` on a free port of loopback, and a client for it."""

import http.client
import json
import re
import subprocess
import sys

from tests.support.processes import PATIENCE, environment, wait_until


class WebServer:
    def __init__(self, folder, *options):
        self.folder = folder / "records"
        self.folder.mkdir(exist_ok=True)
        self._log = folder / "web.log"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "gamemaster", "web", str(self.folder), "--port", "0", *map(str, options)]
            self.process = subprocess.Popen(command, stderr=log, env=environment())
        wait_until(lambda: "Open " in self.log or self.process.poll() is not None)
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.log)
        assert found, self.log
        self.url = found[0]
        self.port = int(found[1])

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def ask(self, path, body=None, **headers):
        """The status and the JSON. A body makes it a POST."""
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        headers = {"Content-Type": kind, **{name.replace("_", "-"): value for name, value in headers.items()}}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", f"/api/{path}", content, headers)
        response = connection.getresponse()
        try:
            return response.status, json.loads(response.read())
        finally:
            connection.close()

    def get(self, path, body=None):
        status, content = self.ask(path, body)
        assert status == 200, content
        return content

    def start(self, game, *players, level="easy"):
        return "matches/" + self.get("matches", {"game": game, "players": players, "level": level})["id"]

    def await_turn(self, match):
        """The match, once it asks for a move or is over."""
        details = self.get(match)
        while details["status"] in ("starting", "running") and not details["prompt"]:
            details = self.get(f"{match}?after={details['revision']}")
        return details

    def play(self, match, *moves):
        for move in moves:
            prompt = self.await_turn(match)["prompt"]
            self.get(f"{match}/move", {"seat": prompt["seat"], "step": prompt["step"], "move": move})
        return self.await_turn(match)

    def result_of(self, task, **settings):
        """Begin a long task, and wait for its end."""
        self.get(task, settings)
        wait_until(lambda: not self.get(task)["is_running"])
        return self.get(task)["result"]

    def stop(self, match):
        self.get(f"{match}/stop", {})
        wait_until(lambda: self.get(match)["status"] not in ("starting", "running"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        assert "Traceback" not in self.log, self.log


def match_in_a_terminal(folder, *arguments):
    """`gamemaster match`, whose `human` reads the process's `stdin`."""
    command = [sys.executable, "-m", "gamemaster", "match", *arguments, "--out", str(folder)]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, env=environment(), bufsize=0)
