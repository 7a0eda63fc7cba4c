"""A stand-in for an agent that speaks the Agent Client Protocol. The words of each note say what it does.

It appends all that it is sent to the file that its first argument names. A second argument is a fault to show,
or `note:` and the words to act on where there is no Mindle to ask for them.
"""

import json
import os
import re
import subprocess
import sys
import time

LOG, FAULT = sys.argv[1], "".join(sys.argv[2:])
OPTIONS = [
    {"optionId": "a", "name": "Allow once", "kind": "allow_once"},
    {"optionId": "b", "name": "Reject", "kind": "reject_once"},
]


def record(message):
    with open(LOG, "a") as log:
        log.write(json.dumps(message) + "\n")


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def receive():
    message = json.loads(sys.stdin.readline() or sys.exit())
    record(message)
    return message


def update(**fields):
    send(method="session/update", params={"sessionId": "s", "update": fields})


def say(text):
    update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": text})


def call_tool(server, name, **arguments):
    environment = {"PATH": os.environ["PATH"]} | {it["name"]: it["value"] for it in server["env"]}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "stand-in", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([server["command"], *server["args"]], env=environment, **pipes) as helper:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=helper.stdin, flush=True)
        helper.stdout.readline()
        return json.loads(helper.stdout.readline())["result"]["structuredContent"]


def is_allowed(**call):
    params = {"sessionId": "s", "toolCall": {"toolCallId": "t", **call}, "options": OPTIONS}
    send(id="ask", method="session/request_permission", params=params)
    while (answer := receive()).get("id") != "ask":
        pass
    return answer["result"]["outcome"].get("optionId") == "a"


def take_turn(server, prompt):
    note, path = re.search(r'note (\S+) on (".*") waits', prompt).groups()
    where = {"path": json.loads(path), "id": note}
    words = FAULT.removeprefix("note:")
    if words == FAULT:
        words = call_tool(server, "get_annotations", **where)["annotations"][0]["note"]
    send(method="_vendor/status", params={})
    update(sessionUpdate="something_new")
    say("Let me look.")
    if "crash" in words:
        sys.exit("out of memory")
    while "flood" in words:
        sys.stdout.write("x" * 1_000_000)
    if "slowly" in words:
        update(sessionUpdate="tool_call", toolCallId="b", title="cargo build", status="in_progress")
        receive()
        return "cancelled"
    if "run" in words and not is_allowed(title="mcp__mindle__get_annotations", rawInput={"command": "make deploy"}):
        return "end_turn"
    own = {"claudeCode": {"mcpServer": {"name": "mindle"}}}
    if "ignore" not in words and is_allowed(title="Reply", _meta=own):
        call_tool(server, "comment_on_annotation", text="Done.", **where)
    return "end_turn"


def main():
    child = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    record({"method": "started", "params": {"pids": [os.getpid(), child.pid], "cwd": os.getcwd()}})
    if FAULT == "silent":
        time.sleep(600)
    while message := receive():
        method, params = message.get("method"), message.get("params")
        if method == "initialize":
            resumes = {} if FAULT == "loads" else {"resume": {}}
            capabilities = {"loadSession": True, "sessionCapabilities": resumes}
            send(id=message["id"], result={"protocolVersion": 1, "agentCapabilities": capabilities})
        elif FAULT == "logged-out":
            send(id=message["id"], error={"code": -32000, "message": "Authentication required"})
        elif method in ("session/new", "session/resume", "session/load"):
            server = params["mcpServers"][0]
            send(id=message["id"], result={"sessionId": "s"})
        elif method == "session/prompt":
            send(id=message["id"], result={"stopReason": take_turn(server, params["prompt"][0]["text"])})


main()
