"""A mock of GitHub's pull requests, for the real `gh`: github.py SOCKET BARE_REPOSITORY SCHEMA_FILE.

It prints `listening` once it does, and exits when its input is closed. To send `gh` here, put
`http_unix_socket: SOCKET` in `$GH_CONFIG_DIR/config.yml` and set `GH_TOKEN` to `mock-token`. A test sets the mock up
through the API in control.py, and `tests/forge/install` makes the schema file.
"""

import json
import socketserver
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import replies
from bare_repository import BareRepository
from control import Control
from replies import Refusal, Reply
from rest_api import RestApi
from state import GitHub, Json

GRAPHQL_PATHS = ["/graphql", "/api/graphql"]


class Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, socket: str, repository: str, schema_file: str) -> None:
        super().__init__(socket, Handler)
        self.github = GitHub(BareRepository(repository))
        self.control = Control(self.github)
        self.rest = RestApi(self.github)
        self.schema_file = Path(schema_file)
        self.lock = threading.Lock()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def serve(self) -> None:
        content = self.read_content()
        with self.server.lock:
            reply = self.answer(content)
            if reply is None:
                self.close_connection = True
                return
            is_html = isinstance(reply.body, str)
            text = reply.body if is_html else json.dumps(reply.body, separators=(",", ":"))
        self.send_response_only(reply.status)
        self.send_header("Content-Type", "text/html" if is_html else "application/json; charset=utf-8")
        self.send_header("Content-Length", str(len(text)))
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def read_content(self) -> bytes:
        # `gh api --input -` does not know the length of what it sends.
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def answer(self, content: bytes) -> Reply | None:
        """Returns None to drop the connection."""
        try:
            body = json.loads(content or b"{}")
        except ValueError:
            body = None
        if not isinstance(body, dict):
            body = None
        if self.path.startswith("/_mock/"):
            return self.carry_out(body)
        fault = self.server.control.take_fault(self.command, self.path, str((body or {}).get("query", "")))
        reply = self.carry_out(body) if fault in [None, "drop_after"] else self.failure(fault)
        entry = {"method": self.command, "host": self.headers["Host"], "path": self.path, "body": body}
        self.server.control.log.append(entry | {"status": reply and reply.status, "fault": fault})
        return None if fault == "drop_after" else reply

    def failure(self, fault: str | None) -> Reply | None:
        match fault:
            case "rate_limit":
                return replies.rate_limit(self.path in GRAPHQL_PATHS)
            case "secondary_rate_limit":
                return replies.secondary_rate_limit()
            case "forbidden":
                return replies.forbidden()
            case "bad_gateway":
                return replies.bad_gateway()
        return None

    def carry_out(self, body: Json | None) -> Reply:
        try:
            return self.route(body)
        except Refusal as refusal:
            return refusal.reply
        except Exception as error:  # noqa: BLE001 - a dropped connection would pass for a queued fault
            traceback.print_exc()
            return Refusal(500, f"The mock failed: {error!r}").reply

    def route(self, body: Json | None) -> Reply:
        server, host = self.server, self.headers["Host"] or "api.github.com"
        if body is None:
            raise Refusal(400, "Problems parsing JSON")
        server.github.follow_branches()
        if self.path.startswith("/_mock/"):
            return Reply(200, server.control.answer(self.command, self.path.removeprefix("/_mock/"), body))
        if self.headers["Authorization"] not in [f"{scheme} {server.github.token}" for scheme in ["token", "Bearer"]]:
            raise Refusal(401, "Bad credentials")
        if self.command == "POST" and self.path in GRAPHQL_PATHS:
            # Imported late, so that a test that sends no query does not pay for graphql-core.
            import graphql_api

            return Reply(200, graphql_api.answer(server.github, server.schema_file, host, body))
        return server.rest.answer(self.command, host, self.path, body)


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    server = Server(*sys.argv[1:])
    threading.Thread(target=server.serve_forever, args=[None], daemon=True).start()
    print("listening", flush=True)
    sys.stdin.buffer.read()
    Path(sys.argv[1]).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
