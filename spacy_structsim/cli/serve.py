"""`structsim serve`."""

import os
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Annotated

import typer

from spacy_structsim.cli.messages import say
from spacy_structsim.cli.options import MethodOption, Pipeline, WorkersOption
from spacy_structsim.errors import MissingDependencyError, SettingsError

__all__ = ["serve"]


def serve(
    *,
    host: Annotated[
        str, typer.Option(help="The address. Any but the loopback's needs STRUCTSIM_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: WorkersOption = 1,
    index: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="An index from `structsim index`, for /search."),
    ] = None,
    method: MethodOption = None,
    pipeline: Pipeline,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A further name for the Host header. May be repeated."),
    ] = None,
    max_body: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="A larger request gets 413.")
    ] = 1_000_000,
    queue: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many requests may wait. More get 503.")
    ] = 64,
    timeout: Annotated[
        int,
        typer.Option(min=1, metavar="SECONDS", help="How long a request may wait, and then run."),
    ] = 300,
) -> None:
    """Compare, check, diff, search and rerank over HTTP, with a page to try them at /.

    The default method is contextual. SIGTERM or Ctrl-C finishes the requests under way, and ends
    with status 0.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise MissingDependencyError(
            "The server needs the extra 'serve'. Install its packages: pip install fastapi uvicorn"
        )
    from spacy_structsim.parallel import process_count
    from spacy_structsim.serve.guard import KEY, Rules, host_name, is_loopback
    from spacy_structsim.serve.pool import Pool
    from spacy_structsim.serve.server import run_server
    from spacy_structsim.serve.worker import Worker

    host, key = host.lower().strip("[]"), os.environ.get(KEY, "").strip() or None
    if not (key or is_loopback(host)):
        raise SettingsError(
            f"Other machines may reach {host!r}, so the server needs a key. Set {KEY} to a long "
            "random string, or leave out --host."
        )
    if key and not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{KEY} must fit in a header. Use ASCII letters, digits and marks.")
    names = frozenset(map(host_name, allow_host or ()))
    if any(not name or "*" in name for name in names):
        raise SettingsError("--allow-host takes one whole name, such as host.docker.internal.")
    rules = Rules(key, names if names or is_loopback(host) else None, max_body, queue)
    worker = Worker(partial(_load, pipeline, method), index)
    run_server(host, port, Pool(worker, process_count(workers), timeout, _log), rules, _log)


def _load(pipeline: Pipeline, method: str | None, other: str | None) -> object:
    return pipeline.load(other or method, "contextual")


def _log(message: str) -> None:
    with suppress(OSError):  # a server outlives its terminal
        say(message)
