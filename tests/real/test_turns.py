"""The hooks that `mindle connect` writes record each turn, whatever the agent edits with."""

import json
import time
import unittest
from pathlib import Path

from agents import ClaudeCode, Codex, Gemini
from scene import Scene
from test_woken import open_session
from waiting import wait_for

SUM_TEST = "require('node:test')('sums', () => require('assert').equal(require('./sum').sum(1, 2), 3))\n"


class Turns(unittest.TestCase):
    def test_claude_code(self):
        self.check_turns(ClaudeCode(), "--allowedTools", "Bash", "Write")

    def test_codex(self):
        self.check_turns(Codex(), "--sandbox", "danger-full-access", "--ask-for-approval", "never")

    def test_gemini(self):
        self.check_turns(Gemini(), "--yolo")

    def check_turns(self, agent, *permissions):
        agent.command += permissions
        scene = Scene(agent, self)
        scene.home.write("project/sum.js", "exports.sum = (a, b) => a + b\n")
        scene.home.write("project/sum.test.js", SUM_TEST)
        scene.home.write("project/.gitignore", "*.log\n")
        scene.home.run("git", "init")
        scene.connect()
        scene.mindle.start()
        scene.mindle.stop()
        terminal = scene.open_terminal()

        def turns():
            return json.loads(scene.mindle.run("turns", "--json"))["turns"]

        def ask(job):
            terminal.submit(f"Kindly {job}")
            terminal.expect(f"Done: {job}")
            wait_for("the turn to end", lambda: turns()[-1]["ended_at"])

        ask("write a greeting.")
        ask("break the sum.")
        ask("try the tests.")
        terminal.submit("Kindly take your time.")
        wait_for("the long command to start", (scene.home.project / "waiting.log").exists)
        terminal.tmux("send-keys", "Escape")
        time.sleep(2)
        ask("mend the sum.")

        told = [
            (
                turn["prompt"],
                [Path(path).name for path in turn["files"]],
                [run["result"] for run in turn["runs"]],
                turn.get("interrupted", False),
            )
            for turn in turns()
        ]
        expected = [
            ("Kindly write a greeting.", ["greeting.txt"], [], False),
            ("Kindly break the sum.", ["sum.js"], ["failed"], False),
            ("Kindly try the tests.", [], ["failed"], False),
            ("Kindly take your time.", ["half.txt"], [], True),
            ("Kindly mend the sum.", ["sum.js"], ["passed"], False),
        ]
        self.assertEqual(told, expected)
        self.assertEqual({turn["agent"] for turn in turns()}, {agent.name})
        self.assertEqual(json.loads(scene.mindle.run("changes", ".", "--json"))["facts"], [])
        self.assertNotIn("hook error", terminal.screen().lower())

    def test_a_note_that_wakes_claude_code_begins_one_turn(self):
        self.check_a_note_begins_one_turn(ClaudeCode())

    def test_a_note_that_wakes_codex_begins_one_turn(self):
        self.check_a_note_begins_one_turn(Codex())

    def check_a_note_begins_one_turn(self, agent):
        scene = Scene(agent, self)
        scene.home.run("git", "init")
        open_session(scene)

        scene.mindle.await_answer(scene.mindle.send_note())
        time.sleep(3)

        turns = json.loads(scene.mindle.run("turns", "--json"))["turns"]
        of_notes = [turn for turn in turns if turn["begun_by"] != "prompt"]
        self.assertEqual([(turn["prompt"], turn.get("caveat")) for turn in of_notes], [("Why is this needed?", None)])
        self.assertTrue(all(turn["ended_at"] for turn in turns))
