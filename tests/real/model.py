"""A model API on loopback, so that real agents run with no account. It records every request."""

import contextlib
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import apis
import script
from conversation import Conversation, Say

STREAMS = {
    "/messages": apis.Anthropic(),
    "/responses": apis.Responses(),
    ":streamGenerateContent": apis.Gemini(),
}


@dataclass
class Request:
    time: float
    path: str
    conversation: Conversation


class Model(ThreadingHTTPServer):
    def __init__(self, log):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.log = log
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def record(self, request, body, step):
        line = json.dumps({"time": request.time, "path": request.path, "step": repr(step), "body": body})
        with self.lock, self.log.open("a") as log:
            self.requests.append(request)
            print(line, file=log)

    def first_hearing(self, text):
        """Side requests, such as for a title, have no tools and do not count."""
        turns = [request for request in self.requests if request.conversation.tools]
        return next(request for request in turns if text in request.conversation.heard())


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        # Agents drop side requests that they no longer need.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        request = Request(time.time(), urlsplit(self.path).path, Conversation())
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        for ending, api in STREAMS.items():
            if request.path.endswith(ending):
                request.conversation = api.read(body)
                step = script.next_step(request.conversation)
                self.server.record(request, body, step)
                self.answer(200, "text/event-stream", "".join(api.stream(step)))
                return
        self.server.record(request, body, None)
        if request.path.endswith(":generateContent"):
            # Gemini would ask again at once, and for ever, after an error.
            self.answer(200, "application/json", apis.Gemini().whole(Say("{}")))
        else:
            self.answer(404, "application/json", "{}")

    def answer(self, status, content_type, text):
        content = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        """The requests are in the model's own log."""
