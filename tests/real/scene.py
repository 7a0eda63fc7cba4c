"""One agent, its model and Mindle in a home of their own, with logs that outlast it."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from home import Home
from mindle import Mindle
from model import Model
from terminal import Terminal


class Scene(ExitStack):
    def __init__(self, agent, test):
        super().__init__()
        self.agent = agent
        self.logs = Path(os.environ["REAL_LOGS"]) / test.id() / agent.name
        shutil.rmtree(self.logs, ignore_errors=True)
        self.logs.mkdir(parents=True)
        test.enterContext(self)

        self.model = Model(self.logs / "model.jsonl")
        self.callback(self.model.stop)
        self.home = Home()
        self.callback(self.home.remove)
        self.mindle = Mindle(self.home, self.logs / "mindle.log")
        self.callback(self.mindle.stop)
        agent.prepare(self.home, self.model.url)

    def connect(self):
        self.mindle.run("connect", self.agent.name, "--yes")

    def open_terminal(self):
        terminal = Terminal(self.home, self.agent.command)
        self.callback(self.save_screen, terminal)
        if self.agent.question:
            terminal.answer(*self.agent.question)
        terminal.expect(self.agent.ready)
        return terminal

    def save_screen(self, terminal):
        (self.logs / "screen.txt").write_text(terminal.screen())
