"""An interactive program in a tmux server of its own."""

import shlex
import time

from waiting import wait_for


class Terminal:
    def __init__(self, home, command):
        self.home = home
        # The pane stays when the program ends, so that its last words can be read.
        settings = home.write("tmux.conf", "set -g remain-on-exit on\n")
        # A login shell would replace PATH, and tmux starts one only when it is given no command.
        self.tmux("-f", settings, "new-session", "-d", "-x", "160", "-y", "50", shlex.join(command))

    def tmux(self, *arguments):
        return self.home.run("tmux", "-S", self.home.path / "tmux.sock", *arguments)

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J")

    def expect(self, text):
        wait_for(f"the terminal to show {text!r}", lambda: text in self.screen())

    def answer(self, question, keys):
        self.expect(question)
        for key in keys:
            time.sleep(0.5)
            self.tmux("send-keys", key)
        wait_for(f"{question!r} to go", lambda: question not in self.screen())

    def submit(self, prompt):
        self.tmux("send-keys", "-l", prompt)
        self.expect(prompt)
        # An Enter that follows at once is taken for part of a paste.
        time.sleep(0.5)
        self.tmux("send-keys", "Enter")
