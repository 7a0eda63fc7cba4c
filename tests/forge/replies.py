"""An HTTP reply, and the failures that any of GitHub's endpoints can answer with."""

import time
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Reply:
    status: int
    body: Any  # A string is sent as HTML, and anything else as JSON.
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status: int, message: str, errors: list[Any] | None = None) -> None:
        body: dict[str, Any] = {"message": message, **({"errors": errors} if errors else {})}
        self.reply = Reply(status, body | {"documentation_url": "https://docs.github.com/rest", "status": str(status)})


def rate_limit(is_graphql: bool) -> Reply:
    message = "API rate limit exceeded for user ID 1."
    if is_graphql:
        reply = Reply(200, {"errors": [{"type": "RATE_LIMITED", "message": message}]})
    else:
        reply = Refusal(403, message).reply
    reply.headers = {
        "X-RateLimit-Limit": "5000",
        "X-RateLimit-Remaining": "0",
        "X-RateLimit-Used": "5000",
        "X-RateLimit-Reset": str(int(time.time()) + 3600),
        "X-RateLimit-Resource": "graphql" if is_graphql else "core",
    }
    return reply


def secondary_rate_limit() -> Reply:
    message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
    return Reply(403, Refusal(403, message).reply.body, {"Retry-After": "60"})


def forbidden() -> Reply:
    return Refusal(403, "Resource not accessible by personal access token").reply


def bad_gateway() -> Reply:
    return Reply(502, "<html><body><h1>502 Bad Gateway</h1></body></html>\n")
