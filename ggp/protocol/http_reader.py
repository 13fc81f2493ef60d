"""Finding the head and the body of an HTTP message that may break the rules of HTTP.

Real programs end lines with a bare LF, count the length in characters, give a wrong length or none, and leave bytes
after the body. A body is one S-expression, so its parentheses say where it ends when its length does not.
"""

import enum
import re

MAX_MESSAGE_BYTES = 16 << 20

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_COMMENT = re.compile(rb";[^\r\n]*")


def decode_body(body: bytes) -> tuple[str, str]:
    """The text of a message and its encoding, which is UTF-8 if the bytes allow it, and otherwise Latin-1."""
    try:
        return body.decode("utf-8-sig"), "utf-8"
    except UnicodeDecodeError:
        return body.decode("latin-1"), "latin-1"


class Completeness(enum.Enum):
    """Whether all of a message has come."""

    UNFINISHED = enum.auto()
    PLAUSIBLE = enum.auto()
    """The length and the parentheses disagree. If nothing more comes soon, this was all."""
    FINISHED = enum.auto()


class HttpError(Exception):
    """A request that gets this status in place of an answer."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class HttpReader:
    """Reads one request or reply, in whatever pieces it comes."""

    def __init__(self) -> None:
        self.first_line: str | None = None
        """Set, with `headers`, once the head is complete."""
        self.headers: dict[str, str] = {}
        self.body = bytearray()
        self.size = 0
        self._unread = bytearray()
        self._length: int | None = None
        self._depth = 0
        self._has_opened = False
        self._in_comment = False

    def feed(self, data: bytes) -> Completeness:
        self.size += len(data)
        if self.size > MAX_MESSAGE_BYTES:
            raise _too_large()
        self._unread += data
        if self.first_line is None and not self._read_head(len(data)):
            return Completeness.UNFINISHED
        if "chunked" in self.headers.get("transfer-encoding", "").lower():
            return self._read_chunks()
        return self._read_body()

    def _read_head(self, fresh: int) -> bool:
        end = _END_OF_HEAD.search(self._unread, max(0, len(self._unread) - fresh - 2))
        if not end:
            return False
        self.first_line, *lines = (
            line.strip() for line in self._unread[: end.start()].decode("latin-1").strip().split("\n")
        )
        self.headers = {name.strip().lower(): value.strip() for name, _, value in (x.partition(":") for x in lines)}
        del self._unread[: end.end()]
        length = self.headers.get("content-length", "")
        if re.fullmatch("[0-9]{1,18}", length):
            self._length = int(length)
            if self._length > MAX_MESSAGE_BYTES:
                raise _too_large()
        return True

    def _read_body(self) -> Completeness:
        if self._length is not None:
            self._take(max(0, self._length - len(self.body)))
            if len(self.body) >= self._length and self._depth <= 0:
                return Completeness.FINISHED
        self._take(len(self._unread))
        is_balanced = self._has_opened and self._depth <= 0
        if self._length is None or len(self.body) >= self._length:
            if is_balanced:
                return Completeness.FINISHED
            # Where the length is missing, or may count characters, an open parenthesis means that more is to come.
            is_cut_short = self._depth > 0 and (self._length is None or not self.body.isascii())
            return Completeness.UNFINISHED if is_cut_short else Completeness.PLAUSIBLE
        return Completeness.PLAUSIBLE if is_balanced else Completeness.UNFINISHED

    def _take(self, count: int) -> None:
        piece = bytes(self._unread[:count])
        del self._unread[:count]
        self.body += piece
        piece = b";" + piece if self._in_comment else piece
        self._in_comment = piece.rfind(b";") > max(piece.rfind(b"\n"), piece.rfind(b"\r"))
        code = _COMMENT.sub(b"", piece)
        self._has_opened |= b"(" in code
        self._depth += code.count(b"(") - code.count(b")")

    def _read_chunks(self) -> Completeness:
        while header := re.match(rb"\s*([^\s][^\n]*)\n", self._unread[:256]):
            digits = re.match(rb"[0-9a-fA-F]{1,8}", header[1])
            if not digits:
                raise HttpError(400, "a chunk has no size")
            size = int(digits[0], 16)
            if not size:
                return Completeness.FINISHED
            if len(self._unread) < header.end() + size:
                break
            self.body += self._unread[header.end() : header.end() + size]
            del self._unread[: header.end() + size]
        return Completeness.UNFINISHED


def _too_large() -> HttpError:
    return HttpError(413, f"the message is larger than the limit of {MAX_MESSAGE_BYTES >> 20} MB")
