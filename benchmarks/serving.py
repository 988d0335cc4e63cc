"""`structsim serve` in a process of its own, on a free port of the loopback address."""

import http.client
import json
import subprocess
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import psutil

__all__ = ["Response", "Server"]


class Response(NamedTuple):
    status: int
    headers: Any
    text: str

    @property
    def data(self) -> Any:
        return json.loads(self.text)


class Server:
    """It is ready once it is made, and ends with the `with` block."""

    def __init__(self, *options: Any, env: Mapping[str, str] | None = None) -> None:
        command = [sys.executable, "-m", "spacy_structsim", "serve", "--port", "0", *options]
        self.process: Any = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=env,
            start_new_session=True,
        )
        said = []
        for line in self.process.stdout:
            if line.startswith("Listening on"):
                break
            said.append(line)
        else:
            raise RuntimeError(f"The server ended with {self.process.wait()}: {''.join(said)}")
        self.url = line.split()[-1]
        self.port = int(self.url.rpartition(":")[2])
        key = (env or {}).get("STRUCTSIM_API_KEY")
        self.headers = {"Content-Type": "application/json"}
        self.headers |= {"Authorization": f"Bearer {key}"} if key else {}

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *error: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def connect(self) -> http.client.HTTPConnection:
        """A connection, which may serve many requests."""
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)

    def ask(self, path: str, body: Any = None, connection: Any = None, **headers: str) -> Response:
        """POST the body, or GET without one. A dict is sent as JSON; `_` in a header is `-`."""
        own = connection or self.connect()
        given = {name.replace("_", "-"): value for name, value in headers.items()}
        data = json.dumps(body) if isinstance(body, dict) else body
        try:
            own.request("GET" if body is None else "POST", path, data, self.headers | given)
            reply = own.getresponse()
            return Response(reply.status, reply.headers, reply.read().decode())
        finally:
            if not connection:
                own.close()

    def processes(self) -> list[psutil.Process]:
        """The server's first process, and all that it has started."""
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def workers(self) -> list[psutil.Process]:
        """Those that do the work."""
        living = (x for x in self.processes() if x.status() != psutil.STATUS_ZOMBIE)
        return [x for x in living if "--process-name" in x.cmdline()]
