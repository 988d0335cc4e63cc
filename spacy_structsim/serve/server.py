"""From an address to a running server, and its orderly end."""

import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn

from spacy_structsim.errors import SettingsError
from spacy_structsim.serve.app import make_app
from spacy_structsim.serve.guard import Rules
from spacy_structsim.serve.pool import Pool

__all__ = ["run_server"]

_KEEP_ALIVE = 75  # seconds; longer than a proxy's, so that it never sends on a closing connection


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: Any) -> None:
        """Uvicorn would raise the signal again, and so end with a failure's status."""
        if self.should_exit and sig == signal.SIGINT:
            logging.getLogger("uvicorn.error").disabled = True  # it would report each request cut
            raise KeyboardInterrupt
        self.should_exit = True


def run_server(host: str, port: int, pool: Pool, rules: Rules, log: Callable[[str], None]) -> None:
    """Take the port, start the workers, and only then accept connections, until a signal."""
    with _bound(host, port) as listener, pool:
        config = uvicorn.Config(
            make_app(pool, rules),
            access_log=False,  # a query string is the client's text
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE,
        )
        server = _Server(config)
        with server.capture_signals():
            with _naming_the_fix(host, port):
                listener.listen()
            shown = f"[{host}]" if ":" in host else host
            log(f"Listening on http://{shown}:{listener.getsockname()[1]}")
            server.run([listener])


@contextmanager
def _bound(host: str, port: int) -> Iterator[socket.socket]:
    with _naming_the_fix(host, port):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)  # so, no Nagle
    with listener:
        if not hasattr(socket, "SO_EXCLUSIVEADDRUSE"):  # on Windows it would share a taken port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with _naming_the_fix(host, port):
            listener.bind((host, port))
        yield listener


@contextmanager
def _naming_the_fix(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port, or a "
            "--host of this machine."
        ) from error
