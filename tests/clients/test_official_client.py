"""The official Python client runs every tool through the helper, with `initialize` and stateless."""

import asyncio
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

PROGRAMS = Path(os.environ["MINDLE_BIN"]).resolve()


class OfficialClient(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp"))).resolve()
        self.environment = {"MINDLE_HOME": str(folder / "home"), "MINDLE_USER": "reader"}
        self.path = str(folder / "plan.md")
        Path(self.path).write_text("# Limits\n\nThe gateway allows **100 requests** a minute.\n")
        app = subprocess.Popen([PROGRAMS / "mindle", "serve"], env=self.environment)
        self.addCleanup(app.wait)
        self.addCleanup(app.terminate)
        while not (folder / "home/mcp.sock").exists():
            self.assertIsNone(app.poll())
            time.sleep(0.01)

    async def test_with_initialize(self):
        await self.run_every_tool("legacy")

    async def test_stateless(self):
        await self.run_every_tool("2026-07-28")

    async def run_every_tool(self, mode):
        helper = StdioServerParameters(command=str(PROGRAMS / "mindle-mcp"), env=self.environment)
        identity = Implementation(name="claude-code", version="1")
        async with Client(helper, mode=mode, client_info=identity, read_timeout_seconds=30) as client:
            called = set()

            async def call(tool, **arguments):
                called.add(tool)
                result = await client.call_tool(tool, arguments)
                self.assertFalse(result.is_error, result.content)
                return result.structured_content

            await self.converse(call)
            called.add("request_review")
            refusal = await client.call_tool("request_review", {"path": self.path})
            self.assertIn("no window", refusal.content[0].text)
            self.assertEqual(called, {tool.name for tool in (await client.list_tools()).tools})

    async def converse(self, call):
        await call("open_file", path=self.path)
        self.assertEqual([file["path"] for file in (await call("list_open_files"))["files"]], [self.path])

        annotate = [PROGRAMS / "mindle", "annotate", self.path, "--text", "allows 100 requests a", "--note", "Why?"]
        await asyncio.to_thread(subprocess.run, annotate, env=self.environment, check=True, capture_output=True)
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
        await call("resolve_annotation", **ours)

        first, second = (await call("get_annotations", path=self.path, status="resolved"))["annotations"]
        self.assertEqual([message["agent_tag"] for message in first["thread"]], ["claude-code"] * 2)
        self.assertEqual((second["text"], second["assignee"]), ("minute", "reader"))
        collaborators = (await call("get_collaborators", path=self.path))["collaborators"]
        self.assertEqual({it["alias"]: it["type"] for it in collaborators}, {"agent": "agent", "reader": "human"})
