"""Errors that have an HTTP status of their own."""

from typing import Any

from ggp import UsageError


class Refusal(UsageError):
    """A request that makes no sense."""

    status = 400


class Forbidden(Refusal):
    """A request for something that the page may not have."""

    status = 403


class Unfinished(Forbidden):
    """A request for the record of a running match. That has the seed, which tells what chance will do."""

    def __init__(self) -> None:
        super().__init__("the record is given out when the match is over")


class Unknown(Refusal):
    """A request for something that does not exist."""

    status = 404


class OutOfTurn(Refusal):
    """A move that is not being asked for."""

    status = 409


class TooMany(Refusal):
    """A request that would go past a limit on running work."""

    status = 429


class TooLarge(Refusal):
    """A request that is larger than its limit."""

    status = 413


class FaultyRules(Refusal):
    """A rulesheet that cannot be played, with all that is wrong with it."""

    def __init__(self, message: str, problems: list[dict[str, Any]]) -> None:
        super().__init__(message)
        self.problems = problems
