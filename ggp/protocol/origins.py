"""Which pages may talk to the server. A browser says where a page is from, and the page cannot lie about that."""

import re
from collections.abc import Iterable, Mapping

from ggp.errors import UsageError
from ggp.wording import printable

_ORIGIN = re.compile(r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?(?:/.*)?")


class Origins:
    """Those that the user has allowed. With none, any page may send the classic messages, as older masters need."""

    def __init__(self, urls: Iterable[str] = ()) -> None:
        self._allowed = set(map(_origin_of, urls))

    def refusal(self, headers: Mapping[str, str], needs_leave: bool) -> str | None:
        """Why a request is turned away, if it is. One that `needs_leave` must come from an allowed page."""
        origin = headers.get("origin", "").lower()
        is_from_a_page = origin or headers.get("sec-fetch-site", "none") != "none"
        if origin in self._allowed or not (needs_leave or (self._allowed and is_from_a_page)):
            return None
        return (
            f"pages from {printable(origin, 100) or 'an unknown origin'} may not drive this player: see --allow-origin"
        )


def _origin_of(url: str) -> str:
    if not (found := _ORIGIN.fullmatch(url.strip().lower())):
        raise UsageError(f"an origin is the start of an address, such as http://localhost:8000, not {printable(url)}")
    is_usual_port = found["port"] in (None, {"http": "80", "https": "443"}[found["scheme"]])
    return f"{found['scheme']}://{found['host']}" + ("" if is_usual_port else f":{found['port']}")
