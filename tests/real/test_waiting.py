"""Nothing wakes Gemini or opencode, so they wait in a tool call. A permission dialog would stall these tests."""

import time
import unittest

from agents import Gemini, Opencode
from scene import Scene
from script import WATCH


class Waiting(unittest.TestCase):
    def test_gemini(self):
        self.check_a_prompt_starts_a_wait_that_answers_notes(Gemini())

    def test_opencode(self):
        self.check_a_prompt_starts_a_wait_that_answers_notes(Opencode())

    def check_a_prompt_starts_a_wait_that_answers_notes(self, agent):
        scene = Scene(agent, self)
        scene.connect()
        scene.mindle.start()
        terminal = scene.open_terminal()

        terminal.submit(WATCH)
        terminal.expect("wait_for_annotation_event")
        time.sleep(2)
        note = scene.mindle.send_note()

        scene.mindle.await_answer(note)
        self.assertEqual(scene.mindle.answers(), {note: 1})
