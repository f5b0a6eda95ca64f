"""Who is asking: a random cookie, which scripts can't read and an address bar doesn't show."""

import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "digit_playground_visitor"
_TOKEN = re.compile(r"[\w-]{32}")
_LIFETIME = 7 * 24 * 3600


class Identify:
    """Middleware that gives every request the cookie, and reports open pages to `connection`."""

    def __init__(
        self, app: ASGIApp, connection: Callable[[str], AbstractContextManager[object]]
    ) -> None:
        self._app, self._connection = app, connection

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        token = request.cookies.get(COOKIE, "")
        if is_new := not _TOKEN.fullmatch(token):
            token = secrets.token_urlsafe(24)
            cookies = request.cookies | {COOKIE: token}
            MutableHeaders(scope=scope)["cookie"] = "; ".join(map("=".join, cookies.items()))

        if scope["type"] == "websocket":
            # Streamlit would look up this machine's public address to judge a foreign origin.
            origin = request.headers.get("origin")
            if origin and urlsplit(origin).netloc != request.headers.get("host"):
                return await send({"type": "websocket.close", "code": 1008})
            with self._connection(token):
                return await self._app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={token}; Path=/; Max-Age={_LIFETIME}; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        # Only for a page: some files are fetched without cookies, and must not replace it.
        is_page = "text/html" in request.headers.get("accept", "")
        return await self._app(scope, receive, send_with_cookie if is_new and is_page else send)
