"""Mindle starts an agent itself when a note arrives, over the Agent Client Protocol."""

import time
import unittest

from agents import ClaudeCode, Codex, Gemini, Opencode
from scene import Scene


class Started(unittest.TestCase):
    def test_claude_code(self):
        self.check_a_note_and_a_reply_are_answered(ClaudeCode())

    def test_codex(self):
        self.check_a_note_and_a_reply_are_answered(Codex())

    def test_gemini(self):
        self.check_a_note_and_a_reply_are_answered(Gemini())

    def test_opencode(self):
        self.check_a_note_and_a_reply_are_answered(Opencode())

    def check_a_note_and_a_reply_are_answered(self, agent):
        scene = Scene(agent, self)
        scene.mindle.run("agent", "add", agent.name, "--auto", "--", *agent.acp_command)
        scene.mindle.start()

        note = scene.mindle.send_note()
        scene.mindle.await_answer(note)
        scene.mindle.reply(note)
        scene.mindle.await_answer(note, count=2)

        # A prompt that is sent twice would show by now.
        time.sleep(3)
        self.assertEqual(scene.mindle.answers(), {note: 2})
