"""The routes. Each hands its fields to a worker, and the worker's bytes to the client."""

import re
from base64 import b64encode
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from spacy_structsim.serve import requests, responses
from spacy_structsim.serve.guard import Guard, Rules
from spacy_structsim.serve.pool import Pool
from spacy_structsim.serve.replies import RefusalError, Reply, json_reply

__all__ = ["make_app"]

Format = Literal["json", "html"]

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_ROUTES = (
    "GET /, /health or /openapi.json, or POST /compare, /check, /diff, /search, /v1/rerank or "
    "/v2/rerank"
)


def make_app(pool: Pool, rules: Rules) -> FastAPI:
    """The whole application, behind its guard."""
    app = FastAPI(
        title="structsim",
        version=version("spacy-structsim"),
        docs_url=None,  # both pages load their scripts from elsewhere
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.path.strip("/").replace("/", "_"),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={
            RefusalError: _refused,
            RequestValidationError: _invalid,
            HTTPException: _stray,
        },
    )
    app.add_middleware(Guard, rules=rules, pool=pool)
    _add_status(app, pool, rules)
    _add_jobs(app, pool, rules)
    if rules.key:
        app.openapi()["components"]["securitySchemes"] = {
            "key": {"type": "http", "scheme": "bearer"}
        }
    return app


def _add_status(app: FastAPI, pool: Pool, rules: Rules) -> None:
    page = files(__package__).joinpath("page.html").read_text("utf-8")
    (script,) = re.findall("<script>(.*)</script>", page, re.DOTALL)
    policy = _POLICY.format(b64encode(sha256(script.encode()).digest()).decode())

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return _response(
            Reply(page.encode(), 200, "text/html"), {"Content-Security-Policy": policy}
        )

    @app.head("/health", include_in_schema=False)
    @app.get("/health", response_model=responses.Health)
    async def health() -> Response:
        """Answers however busy the workers are. The status is 503 if none of them can start."""
        data = {
            "status": "down" if pool.is_down else "ok",
            "version": app.version,
            "method": pool.method,
            "workers": pool.count,
            "index": pool.has_index,
            "needs_key": bool(rules.key),
        }
        return _response(json_reply(data, 503 if pool.is_down else 200))


def _add_jobs(app: FastAPI, pool: Pool, rules: Rules) -> None:
    def post(path: str, result: Any, has_view: bool = False) -> Any:
        replies: dict[Any, Any] = {x: {"model": responses.Error} for x in ("4XX", "5XX")}
        replies |= {200: {"content": {"text/html": {}}}} if has_view else {}
        security: Any = {"security": [{"key": []}]} if rules.key else None
        return app.post(path, response_model=result, responses=replies, openapi_extra=security)

    async def run(request: Request, name: str, **arguments: Any) -> Response:
        return _response(await pool.answer((name, arguments), request.is_disconnected))

    @post("/compare", responses.Comparison, has_view=True)
    async def compare(
        request: Request, body: requests.CompareRequest, format: Format = "json"
    ) -> Response:
        """Score two texts, say whether they mean the same, and show why."""
        return await run(request, "compare", **dict(body), html=format == "html")

    @post("/check", responses.CheckResult, has_view=True)
    async def check(
        request: Request, body: requests.CheckRequest, format: Format = "json"
    ) -> Response:
        """Find out whether the sources support each sentence of an answer."""
        return await run(request, "check", **dict(body), html=format == "html")

    @post("/diff", responses.DiffResult, has_view=True)
    async def diff(
        request: Request, body: requests.DiffRequest, format: Format = "json"
    ) -> Response:
        """Show what changed in meaning between two versions of a document."""
        return await run(request, "diff", **dict(body), html=format == "html")

    @post("/search", responses.Hits)
    async def search(request: Request, body: requests.SearchRequest) -> Response:
        """Find the best texts in the server's index."""
        if not pool.has_index:
            raise RefusalError(404, "This server has no index. Start it with --index FOLDER.")
        return await run(request, "search", **dict(body))

    @post("/v1/rerank", responses.Ranking)
    @post("/v2/rerank", responses.Ranking)
    async def rerank(request: Request, body: requests.RerankRequest) -> Response:
        """Put documents in the order in which they bear on a query, in Cohere's form."""
        given = {"query": body.query, "texts": body.texts(), "top_n": body.top_n}
        number = request.scope["route"].path.split("/")[1].removeprefix("v")
        return await run(request, "rerank", **given, shown=body.shown(), version=number)


def _response(reply: Reply, headers: Any = None) -> Response:
    return Response(reply.body, reply.status, {**_HEADERS, **(headers or {})}, reply.media_type)


async def _refused(request: Request, error: RefusalError) -> Response:
    return _response(error.reply, error.headers)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    model = request.scope["endpoint"].__annotations__["body"]
    return _response(json_reply({"message": requests.advice_on(error.errors(), model)}, 422))


async def _stray(request: Request, error: HTTPException) -> Response:
    """FastAPI's own refusals: of a path, of a method, or of a body that it cannot decode."""
    message = f"{error.detail}. Use {_ROUTES}."
    if error.status_code == 400:
        message = "The body cannot be read. Send one flat JSON object, in UTF-8."
    return _response(json_reply({"message": message}, error.status_code), error.headers)
