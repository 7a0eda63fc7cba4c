"""A stand-in for another MCP server, over HTTPS on loopback. It prints its port, and wants the token `s3cret`."""

import json
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != "Bearer s3cret":
            self.answer(401, "text/plain", "")
        elif message["method"] == "initialize":
            result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "tracker"}}
            self.answer(200, "application/json", json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}))
        elif (self.headers["Mcp-Session-Id"], self.headers["Mcp-Protocol-Version"]) != ("one", "2025-06-18"):
            self.answer(400, "text/plain", "")
        elif "id" not in message:
            self.answer(202, "text/plain", "")
        else:
            echo = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": message["params"]}, indent=1)
            data = "".join(f"data: {line}\r\n" for line in echo.splitlines())
            self.answer(200, "text/event-stream", f": hello\r\n\r\nevent: message\r\n{data}\r\n")

    def answer(self, status, kind, body):
        self.send_response_only(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.send_header("Mcp-Session-Id", "one")
        self.end_headers()
        self.wfile.write(body.encode())


context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(sys.argv[1], sys.argv[2])
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.socket = context.wrap_socket(server.socket, server_side=True)
print(server.server_port, flush=True)
server.serve_forever()
