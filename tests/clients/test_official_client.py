"""The official Python client runs every tool over stdio, HTTP and the proxy, with and without `initialize`."""

import asyncio
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Implementation

PROGRAMS = Path(os.environ["MINDLE_BIN"]).resolve()


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp"))).resolve()
        self.environment = {"MINDLE_HOME": str(folder / "home"), "MINDLE_USER": "reader"}
        self.path = str(folder / "plan.md")
        Path(self.path).write_text("# Limits\n\nThe gateway allows **100 requests** a minute.\n")
        serve = [PROGRAMS / "mindle", "serve", "--http", "0"]
        app = self.enterContext(subprocess.Popen(serve, env=self.environment, stderr=subprocess.PIPE, text=True))
        self.addCleanup(app.terminate)
        self.url = app.stderr.readline().split()[-1]
        self.environment["TOKEN"] = self.mindle("mcp", "add", "box", "--http")
        self.mindle("mcp", "add", "host", "--url", self.url, "--secret", "TOKEN")

    def mindle(self, *arguments):
        command = [PROGRAMS / "mindle", *arguments]
        return subprocess.run(command, env=self.environment, check=True, capture_output=True, text=True).stdout.strip()

    def stdio(self, program, *arguments):
        return StdioServerParameters(command=str(PROGRAMS / program), args=list(arguments), env=self.environment)

    async def http(self):
        headers = {"Authorization": f"Bearer {self.environment['TOKEN']}"}
        client = await self.enterAsyncContext(httpx2.AsyncClient(headers=headers, timeout=30, trust_env=False))
        return streamable_http_client(self.url, http_client=client)

    async def test_stdio_with_initialize(self):
        await self.run_every_tool(self.stdio("mindle-mcp"), "legacy")

    async def test_stdio_stateless(self):
        await self.run_every_tool(self.stdio("mindle-mcp"), "2026-07-28")

    async def test_http_with_initialize(self):
        await self.run_every_tool(await self.http(), "legacy")

    async def test_http_stateless(self):
        await self.run_every_tool(await self.http(), "2026-07-28")

    async def test_proxy(self):
        await self.run_every_tool(self.stdio("mindle", "mcp", "proxy", "host"), "legacy")

    async def run_every_tool(self, server, mode):
        identity = Implementation(name="claude-code", version="1")
        async with Client(server, mode=mode, client_info=identity, read_timeout_seconds=30) as client:
            pages = {page.name: page.uri for page in (await client.list_resources()).resources}
            self.assertIn("# Keys", (await client.read_resource(pages["keys.md"])).contents[0].text)
            self.assertIn("wait_for_annotation_event", (await client.get_prompt("watch")).messages[0].content.text)
            called = set()

            async def call(tool, **arguments):
                called.add(tool)
                result = await client.call_tool(tool, arguments)
                self.assertFalse(result.is_error, result.content)
                return result.structured_content

            await self.converse(call)
            self.assertEqual((await call("get_changes", path=self.path, base="accepted", head="accepted"))["files"], [])
            called.add("request_review")
            refusal = await client.call_tool("request_review", {"path": self.path})
            self.assertIn("no window", refusal.content[0].text)
            self.assertEqual(called, {tool.name for tool in (await client.list_tools()).tools})

    async def converse(self, call):
        await call("open_file", path=self.path)
        self.assertEqual([file["path"] for file in (await call("list_open_files"))["files"]], [self.path])

        await asyncio.to_thread(self.mindle, "annotate", self.path, "--text", "allows 100 requests a", "--note", "Why?")
        (event,) = (await call("wait_for_annotation_event", timeout_seconds=20))["events"]
        self.assertEqual(event["annotation"]["location"]["source"], "allows **100 requests** a")

        theirs = {"path": self.path, "id": event["annotation_id"]}
        reply = await call("comment_on_annotation", **theirs, text="Load.")
        reaction = await call("react_to_annotation", **theirs, kind="+1", message_id=reply["message_id"])
        self.assertTrue(reaction["active"])
        await call("clear_annotation", **theirs, summary="Explained.")

        made = await call("create_annotation", path=self.path, text="gateway", note="Which?")
        ours = {"path": self.path, "id": made["id"]}
        await call("assign_annotation", **ours, assignee="reader")
        await call("reattach_annotation", **ours, text="minute")
        await call("edit_annotation", **ours, text="Which minute?")
        await call("label_annotation", **ours, label="question")
        await call("resolve_annotation", **ours)

        first, second = (await call("get_annotations", path=self.path, status="resolved"))["annotations"]
        self.assertEqual([message["agent_tag"] for message in first["thread"]], ["claude-code"] * 2)
        self.assertEqual((second["text"], second["assignee"]), ("minute", "reader"))
        self.assertEqual((second["note"], second["labels"]), ("Which minute?", ["question"]))
        found = await call("search_annotations", workspace_path=str(Path(self.path).parent), status="all", query="load")
        self.assertEqual([note["path"] for note in found["annotations"]], [self.path])
        collaborators = (await call("get_collaborators", path=self.path))["collaborators"]
        self.assertEqual({one["alias"]: one["type"] for one in collaborators}, {"agent": "agent", "reader": "human"})
