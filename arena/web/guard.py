"""Decides which requests reach the routes.

The private view is for whoever has its token. Both views turn away other sites' pages, and the
private one also host names that merely point here.
"""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.contest.links import TEAM_PATH

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_BODY = 100_000
_HEADERS = [
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),
]
_NO_TOKEN = (
    "This view is private. Open the address that the arena printed when it began to serve. Each "
    "start makes a new address, with a new token."
)


def refusal(method: str, headers: Headers, public: bool) -> str | None:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        foreign_name = urlsplit(f"//{host}").hostname not in LOOPBACK
        foreign_page = origin is not None and urlsplit(origin).netloc != host
    except ValueError:
        return "the request's host or origin makes no sense"
    if foreign_name and not public:
        return "this server answers only to localhost; use --host for a public view"
    # A link from another site may open a page, but no script of theirs may read or send anything.
    followed_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    foreign_page |= headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign_page and not followed_a_link:
        return "requests from other sites' pages are refused"
    if method in ("GET", "HEAD"):
        return None
    if public:
        return "the public view is read-only"
    length = headers.get("content-length", "")
    is_json = headers.get("content-type", "").startswith("application/json")
    if not (is_json and length.isdecimal() and len(length) < 10 and int(length) <= MAX_BODY):
        return f"a request's body must be JSON, of at most {MAX_BODY} bytes"
    return None


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self.token = token  # None for the public view

    def _is_token(self, text: str | None) -> bool:
        return bool(
            self.token and text and secrets.compare_digest(self.token.encode(), text.encode())
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, cause = list(_HEADERS), None
        # An entrant's routes check a token of their own, and limit what they are sent.
        if not scope["path"].startswith(TEAM_PATH):
            request = Request(scope)
            cookie = f"arena-{scope['server'][1]}"  # a host's servers share its cookies
            cause = refusal(request.method, request.headers, public=self.token is None)
            if self._is_token(request.query_params.get("token")):
                # Without a path, it holds for the page's folder, whatever a proxy calls that.
                headers.append(
                    (b"set-cookie", f"{cookie}={self.token}; HttpOnly; SameSite=Lax".encode())
                )
            elif self.token and not self._is_token(request.cookies.get(cookie)):
                cause = cause or _NO_TOKEN

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *headers]
            await send(message)

        await (PlainTextResponse(cause, 403) if cause else self.app)(scope, receive, send_guarded)
