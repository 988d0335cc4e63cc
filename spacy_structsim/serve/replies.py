"""What a request is answered with."""

import json
from typing import Any, NamedTuple

__all__ = ["RefusalError", "Reply", "json_reply"]


class Reply(NamedTuple):
    """A response, encoded where the work was done."""

    body: bytes
    status: int = 200
    media_type: str = "application/json"


def json_reply(data: Any, status: int = 200) -> Reply:
    """Plain data as JSON."""
    return Reply(json.dumps(data, separators=(",", ":")).encode(), status)


class RefusalError(Exception):
    """A request gets no result. The message names the fix."""

    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.reply, self.headers = json_reply({"message": message}, status), headers or {}
