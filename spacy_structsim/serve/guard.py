"""What a request must pass before its body is read: host, key, type, size and room in the queue."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spacy_structsim.serve.pool import Pool
from spacy_structsim.serve.replies import RefusalError

__all__ = ["KEY", "Guard", "Rules", "host_name", "is_loopback"]

KEY = "STRUCTSIM_API_KEY"
_LINGER = 5.0  # seconds for which a refused body is let in, and dropped


@dataclass(frozen=True)
class Rules:
    """`hosts` may stand in `Host` beside the loopback's names; None is any. `queue` may wait."""

    key: str | None
    hosts: frozenset[str] | None
    max_body: int
    queue: int
    upload_seconds: float = 30.0


def is_loopback(host: str) -> bool:
    """By its spelling alone: any other name can be made to resolve to anything."""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def host_name(header: str) -> str:
    """A `Host` header without its port.

    >>> host_name("[::1]:8000"), host_name("LocalHost"), host_name("[")
    ('::1', 'localhost', '')
    """
    with suppress(ValueError):
        parts = urlsplit(f"//{header}")
        if parts.netloc == header and "@" not in header:
            return parts.hostname or ""
    return ""


class Guard:
    """ASGI middleware. Only a POST does work, so only that needs the key and a place."""

    def __init__(self, app: ASGIApp, rules: Rules, pool: Pool) -> None:
        self._app, self._rules, self._pool = app, rules, pool
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            self._check_host(headers)
            if scope["method"] != "POST":
                return await self._app(scope, receive, send)
            self._check_post(headers)
            self._admitted += 1  # now, so that the bodies in memory are bounded too
            try:
                await self._app(scope, _replaying(await self._body(receive), receive), send)
            finally:
                self._admitted -= 1
        except RefusalError as refusal:
            await _refuse(refusal, receive, send)

    def _check_host(self, headers: Headers) -> None:
        """A web page can reach the loopback address under its own name, by DNS rebinding."""
        name = host_name(headers.get("host", ""))
        if not (self._rules.hosts is None or is_loopback(name) or name in self._rules.hosts):
            raise RefusalError(
                400,
                "The Host header does not name this server. Use 127.0.0.1 or localhost, or start "
                "the server with --allow-host NAME.",
            )

    def _check_post(self, headers: Headers) -> None:
        rules = self._rules
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if rules.key and not (
            scheme.lower() == "bearer"
            and compare_digest(key.strip().encode("latin-1"), rules.key.encode())
        ):
            message = f"Send the server's {KEY} in the header 'Authorization: Bearer KEY'."
            raise RefusalError(401, message, {"WWW-Authenticate": "Bearer"})
        self._check_size(int(headers.get("content-length", 0)))
        # Another site's page can post any other type without asking first.
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            raise RefusalError(415, "Send JSON, with the header 'Content-Type: application/json'.")
        if headers.get("content-encoding", "identity").lower() != "identity":
            raise RefusalError(415, "Send the body uncompressed, with no Content-Encoding.")
        if self._admitted >= self._pool.count + rules.queue:
            raise RefusalError(
                503,
                "The queue is full. Try again after Retry-After seconds, or start the server with "
                "more --workers or a longer --queue.",
                {"Retry-After": str(self._pool.seconds_for(self._admitted))},
            )

    def _check_size(self, size: int) -> None:
        if size > self._rules.max_body:
            raise RefusalError(
                413,
                f"The body is over {self._rules.max_body:,} bytes. Send less text, or start the "
                "server with a higher --max-body.",
            )

    async def _body(self, receive: Receive) -> bytes:
        """A body that comes in chunks has declared no size."""
        body = bytearray()

        async def read() -> None:
            message: Message = {"more_body": True}
            while message.get("more_body"):
                message = await receive()
                body.extend(message.get("body", b""))
                self._check_size(len(body))

        seconds = self._rules.upload_seconds
        try:
            await asyncio.wait_for(read(), seconds)
        except asyncio.TimeoutError:
            message = f"The body took over {seconds:g} seconds to come. Check its Content-Length."
            raise RefusalError(408, message) from None
        return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


async def _refuse(refusal: RefusalError, receive: Receive, send: Send) -> None:
    """Answer at once, but close later: many clients read no answer until they have sent all."""
    body, status, media_type = refusal.reply
    own = {"Content-Type": media_type, "Content-Length": str(len(body)), "Connection": "close"}
    headers = Headers({**refusal.headers, **own}).raw
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": True})

    async def drop() -> None:
        while (await receive()).get("more_body"):
            pass

    with suppress(asyncio.TimeoutError):
        await asyncio.wait_for(drop(), _LINGER)
    await send({"type": "http.response.body"})
