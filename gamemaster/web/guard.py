"""Keeping other sites out, and turning errors into JSON."""

import ipaddress

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from gamemaster.web.refusals import FaultyRules, Forbidden, Refusal
from ggp import GGPError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A browser sends these to another site only after asking it, and this one never agrees.
_POSTED_TYPES = ("application/json", "application/octet-stream")


def guard(host: str) -> Middleware:
    """The middleware for a server that listens on `host`."""

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check(request, host)
            response = await handler(request)
        except GGPError as failure:
            problems = {"problems": failure.problems} if isinstance(failure, FaultyRules) else {}
            status = failure.status if isinstance(failure, Refusal) else 400
            response = web.json_response({"error": str(failure), **problems}, status=status)
        except web.HTTPException as failure:
            response = web.json_response({"error": failure.text}, status=failure.status)
        response.headers.update({name: value for name, value in _HEADERS.items() if name not in response.headers})
        return response

    return middleware


def is_loopback(host: str) -> bool:
    """Whether a host can be reached from this machine alone."""
    address = _address(host)
    return host == "localhost" or (address is not None and address.is_loopback)


def _check(request: web.Request, host: str) -> None:
    """Raise `Forbidden` for a request that is not from this server's own page.

    Another site can point a name of its own at this machine, but an address or `localhost` is never its own.
    """
    named = request.headers.get("Host", "").lower()
    name = named[1:].partition("]")[0] if named.startswith("[") else named.partition(":")[0]
    if not (is_loopback(name) or name == host.lower() or (_address(name) and not is_loopback(host))):
        raise Forbidden("this server does not answer to that host name")
    if request.headers.get("Origin", f"http://{named}").lower() != f"http://{named}":
        raise Forbidden("this server answers only its own page")
    if request.path != "/" and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        raise Forbidden("this server answers only its own page")
    if request.method == "POST" and (
        "Content-Type" not in request.headers or request.content_type not in _POSTED_TYPES
    ):
        raise Forbidden(f"the content type must be {' or '.join(_POSTED_TYPES)}")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
