"""Keeps other sites' pages, and host names that merely point here, away from the server."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_BODY = 100_000
_HEADERS = [
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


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
    def __init__(self, app: ASGIApp, public: bool) -> None:
        self.app = app
        self.public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        cause = scope["type"] == "http" and refusal(
            scope["method"], Headers(scope=scope), self.public
        )
        await (PlainTextResponse(cause, 403) if cause else self.app)(scope, receive, send_guarded)
