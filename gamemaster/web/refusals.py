"""Errors that have an HTTP status of their own."""

from ggp import UsageError


class Refusal(UsageError):
    status = 400


class Forbidden(Refusal):
    status = 403


class Unfinished(Forbidden):
    """A record has the seed, which tells what chance will do."""

    def __init__(self) -> None:
        super().__init__("the record is given out when the match is over")


class Unknown(Refusal):
    status = 404


class OutOfTurn(Refusal):
    status = 409


class TooMany(Refusal):
    status = 429


class TooLarge(Refusal):
    status = 413
