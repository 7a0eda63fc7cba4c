"""Mindle without a window, used through its command line as a person would."""

import json
import socket

from script import ANSWER
from waiting import wait_for

PASSAGES = 30


class Mindle:
    def __init__(self, home, log):
        self.home = home
        self.log = log
        self.server = None
        self.notes_sent = 0
        paragraphs = [f"Step {number:02} of the plan." for number in range(PASSAGES)]
        # The space checks that a path survives its way to the model and back.
        self.document = home.write("project/the plan.md", "\n\n".join(paragraphs) + "\n")

    def run(self, *arguments):
        return self.home.run("mindle", *arguments)

    def start(self):
        self.server = self.home.start("mindle", "serve", self.home.project, log=self.log)
        wait_for("Mindle to listen", self.is_listening)

    def is_listening(self):
        with socket.socket(socket.AF_UNIX) as client:
            return client.connect_ex(str(self.home.path / ".cache/local.fnp.mindle/mcp.sock")) == 0

    def stop(self):
        if self.server:
            self.server.terminate()
            self.server.wait(timeout=30)

    def send_note(self):
        quote = f"Step {self.notes_sent:02}"
        self.notes_sent += 1
        return self.run("annotate", self.document, "--text", quote, "--note", "Why is this needed?")

    def reply(self, note):
        self.run("reply", self.document, note, "Please say more.")

    def answers(self):
        """How many times the agent has answered each note."""
        notes = json.loads(self.run("list", self.document, "--json"))["annotations"]
        return {note["id"]: [message["text"] for message in note["thread"]].count(ANSWER) for note in notes}

    def await_answer(self, note, count=1):
        wait_for(f"answer {count} to note {note}", lambda: self.answers()[note] >= count)
