"""Claude Code and Codex cost nothing while idle, and a note wakes them."""

import json
import os
import statistics
import subprocess
import time
import unittest

from agents import ClaudeCode, Codex
from scene import Scene
from script import LIST_FILES

IDLE_SECONDS = float(os.environ.get("IDLE_SECONDS", "600"))
NOTES = 20
MEDIAN_SECONDS = 1.5
# Long enough for a turn's side requests, or for a note that is delivered a second time.
SETTLE_SECONDS = 5


def open_session(scene):
    scene.connect()
    scene.mindle.start()
    terminal = scene.open_terminal()
    if isinstance(scene.agent, Codex):
        # Codex names its thread only in a tool call.
        terminal.submit(LIST_FILES)
        terminal.expect("Nothing is left to do.")
    time.sleep(SETTLE_SECONDS)
    return terminal


def time_note(scene):
    """Seconds from starting `mindle annotate` to the request that tells the model of the note."""
    start = time.time()
    note = scene.mindle.send_note()
    scene.mindle.await_answer(note)
    delay = scene.model.first_hearing(note).time - start
    # The next note is to find the agent idle.
    time.sleep(1)
    return delay


class Idle(unittest.TestCase):
    def test_idle_agents_ask_nothing_of_the_model_and_stay_usable(self):
        scenes = [Scene(ClaudeCode(), self), Scene(Codex(), self)]
        terminals = [open_session(scene) for scene in scenes]

        start = time.time()
        time.sleep(IDLE_SECONDS)
        end = time.time()

        for scene, terminal in zip(scenes, terminals, strict=True):
            with self.subTest(scene.agent.name):
                self.assertEqual([request.path for request in scene.model.requests if start < request.time < end], [])
                terminal.submit("Add 19 and 23.")
                terminal.expect("That makes 42.")
                delay = time_note(scene)
                print(f"\n{scene.agent.name}: no request in {IDLE_SECONDS:.0f} s, then a note in {delay:.2f} s")


class Notes(unittest.TestCase):
    def test_claude_code(self):
        self.check_each_note_is_answered_once_across_a_restart(ClaudeCode())

    def test_codex(self):
        self.check_each_note_is_answered_once_across_a_restart(Codex())

    def check_each_note_is_answered_once_across_a_restart(self, agent):
        scene = Scene(agent, self)
        open_session(scene)

        delays = [time_note(scene) for _ in range(NOTES // 2)]
        scene.mindle.stop()
        sent_while_down = scene.mindle.send_note()
        time.sleep(2)
        scene.mindle.start()
        scene.mindle.await_answer(sent_while_down)
        time.sleep(1)
        delays += [time_note(scene) for _ in range(NOTES - scene.mindle.notes_sent)]
        time.sleep(SETTLE_SECONDS)

        median = statistics.median(delays)
        print(f"\n{agent.name}: from note to request, median {median:.2f} s, max {max(delays):.2f} s")
        self.assertEqual(list(scene.mindle.answers().values()), [1] * NOTES)
        self.assertLess(median, MEDIAN_SECONDS)


class InAnEditor(unittest.TestCase):
    """Editors and desktop apps drive Claude Code with JSON on its input, and it then starts no monitor."""

    def test_notes_wake_it_once_each_and_it_ends_with_its_input(self):
        scene = Scene(ClaudeCode(), self)
        scene.connect()
        scene.mindle.start()
        formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        options = scene.home.options() | {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
        client = scene.enter_context(subprocess.Popen([*scene.agent.command, *formats], **options))
        time.sleep(SETTLE_SECONDS)

        delays = [time_note(scene) for _ in range(NOTES // 2)]
        prompt = {"type": "user", "message": {"role": "user", "content": "Add 19 and 23."}}
        print(json.dumps(prompt), file=client.stdin, flush=True)
        time.sleep(SETTLE_SECONDS)
        asked = len(scene.model.requests)
        time.sleep(IDLE_SECONDS)
        self.assertEqual(len(scene.model.requests), asked)
        delays += [time_note(scene) for _ in range(NOTES // 2)]

        print(
            f"\nin an editor: from note to request, median {statistics.median(delays):.2f} s, max {max(delays):.2f} s"
        )
        self.assertEqual(list(scene.mindle.answers().values()), [1] * NOTES)
        client.stdin.close()
        self.assertEqual(client.wait(SETTLE_SECONDS), 0)
