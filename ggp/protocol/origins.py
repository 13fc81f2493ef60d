"""Which pages may talk to the server. A browser says where a page is from, and the page cannot lie about that."""

import re
from collections.abc import Iterable, Mapping

from ggp.errors import UsageError
from ggp.wording import printable

_ORIGIN = re.compile(r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+|\[[0-9a-f:.]+\])(?::(?P<port>[0-9]{1,5}))?(?:/.*)?")
_FIXED_HOST = re.compile(r"(localhost|[0-9.]+|\[[0-9a-f:.]+\])(:[0-9]+)?")
_FETCH_HEADERS_OF_NODE = {"sec-fetch-mode": "cors"}


class Origins:
    """The sites whose pages the user has allowed. Every other request from a browser is refused."""

    def __init__(self, urls: Iterable[str] = ()) -> None:
        self._allowed = set(map(_origin_of, urls))

    def refusal(self, method: str, headers: Mapping[str, str], needs_allowed_origin: bool) -> str | None:
        """Why a request is turned away, or None if it is let in."""
        origin = headers.get("origin", "").lower()
        if origin in self._allowed or not (needs_allowed_origin or _is_from_a_browser(method, headers)):
            return None
        if _ORIGIN.fullmatch(origin):
            shown = printable(origin, 100)
            return f"pages from {shown} may not drive this player: to let them, add --allow-origin {shown}"
        return "pages from an unknown origin may not drive this player: only those of a site that --allow-origin names"


def _is_from_a_browser(method: str, headers: Mapping[str, str]) -> bool:
    """Whether a request has a header that browsers send, and game masters do not."""
    fetch_headers = {name: value for name, value in headers.items() if name.startswith("sec-fetch-")}
    if "origin" in headers or "referer" in headers or fetch_headers not in ({}, _FETCH_HEADERS_OF_NODE):
        return True
    if method == "POST":  # A browser's POST always has an origin.
        return False
    # A page can withhold its referrer, and Sec-Fetch headers go only to loopback and to HTTPS.
    if headers.get("user-agent", "").startswith("Mozilla/") or "accept-language" in headers:
        return True
    # A page that has pointed its own name at this machine can set those two headers, but neither of the next two.
    return "accept-encoding" in headers and not _FIXED_HOST.fullmatch(headers.get("host", "localhost").lower())


def _origin_of(url: str) -> str:
    found = _ORIGIN.fullmatch(url.strip().lower())
    if not found:
        raise UsageError(f"an origin is the start of an address, such as http://localhost:8000, not {printable(url)}")
    is_usual_port = found["port"] in (None, {"http": "80", "https": "443"}[found["scheme"]])
    return f"{found['scheme']}://{found['host']}" + ("" if is_usual_port else f":{found['port']}")
